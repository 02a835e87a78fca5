//! What a resource depends on.

use super::*;
use crate::risk::Settlement;

fn machine(body: &str) -> String {
    resource("aws_instance", "dev", body)
}

#[test]
fn equal_values_are_equal_however_they_are_spelt() {
    let plain = tied("'home-${WS.id}'");
    for spelling in ["format('home-%s', WS.id)", "join('-', ['home', WS.id])", "'home${'-'}${WS.id}'"] {
        check(case(&plain, tied(spelling)), FINE);
    }
    let json =
        "--- disk.tf.json {'resource':{'terraform_data':{'disk':{'triggers_replace':'home-${WS.id}'}}}}";
    check(case(&plain, json), FINE);
    check(case(&plain, tied("'disk-${WS.id}'")), REPLACED);
    check(case(&plain, tied("'home-${WS.name}'")), REPLACED);
    check(case(tied("WS.name"), tied("lower(WS.name)")), CHANGED);
}

#[test]
fn a_nested_block_is_the_same_in_json() {
    let native = resource("kubernetes_persistent_volume_claim", "home", "metadata { name = 'a' }");
    let json = |name| {
        format!(
            "--- a.tf.json {{'resource':{{'kubernetes_persistent_volume_claim':{{'home':{{'metadata':{{'name':'{name}'}}}}}}}}}}"
        )
    };
    check(case(&native, json("a")), FINE);
    check(case(&native, json("b")), "loses-data resource-replaced:kubernetes_persistent_volume_claim.home");
}

#[test]
fn only_terraform_data_tells_a_number_from_its_text() {
    check(case(tied("1"), tied("'1'")), REPLACED);
    check(
        case(resource("docker_volume", "a", "name = 1"), resource("docker_volume", "a", "name = '1'")),
        FINE,
    );
}

#[test]
fn an_argument_has_the_effect_that_the_catalogue_gives() {
    let volume = |body| resource("aws_ebs_volume", "home", body);
    check(case(volume("size = 10"), volume("size = 20")), FINE);
    check(case(volume("size = 20"), volume("size = 10")), "stuck change-refused:aws_ebs_volume.home");
    check(case(volume("tags = { a = 1 }"), volume("tags = { b = 2 }")), FINE);
    check(
        case(volume("availability_zone = 'a'"), volume("availability_zone = 'b'")),
        "loses-data resource-replaced:aws_ebs_volume.home",
    );
    let claim = |size| {
        resource(
            "kubernetes_persistent_volume_claim",
            "home",
            &format!("spec {{ resources {{ requests = {{ storage = '{size}' }} }} }}"),
        )
    };
    check(case(claim("512Mi"), claim("1Gi")), FINE);
    check(
        case(claim("1Gi"), claim("512Mi")),
        "loses-data resource-replaced:kubernetes_persistent_volume_claim.home",
    );
    check(
        case(machine("instance_type = 't3.small'"), machine("instance_type = 't4g.small'")),
        "loses-data resource-replaced:aws_instance.dev",
    );
}

#[test]
fn the_advice_ignores_no_more_than_what_changes() {
    let claim = |namespace, more: &str| {
        resource(
            "kubernetes_persistent_volume_claim",
            "a",
            &format!("metadata {{ namespace = '{namespace}' }}; {more}"),
        )
    };
    let risk = check(
        case(claim("a", ""), claim("b", "")),
        "loses-data resource-replaced:kubernetes_persistent_volume_claim.a",
    )
    .unwrap();
    assert!(risk.detail.contains("ignore_changes = [metadata[0].namespace]"));
    check(case(claim("a", ""), claim("b", risk.detail.split_once("add:\n").unwrap().1)), FINE);
}

#[test]
fn what_is_not_in_the_catalogue_is_doubt() {
    let disk = |body| resource("acme_disk", "a", body);
    check(case(disk("tier = 1"), disk("tier = 2")), "may-lose-data resource-changed:acme_disk.a");
    check(case(disk(""), disk("encryption {}")), "may-lose-data resource-changed:acme_disk.a");
    check(case(disk("tier = 1"), disk("tier = 1; extra = null")), FINE);
}

#[test]
fn the_order_of_a_set_of_blocks_does_not_count() {
    let volume = |labels: &str| {
        resource(
            "docker_volume",
            "a",
            &labels
                .split(' ')
                .map(|it| format!("labels {{ label = '{it}'; value = 'x' }};"))
                .collect::<String>(),
        )
    };
    check(case(volume("a b"), volume("b a")), FINE);
    check(case(volume("a b"), volume("a b c")), "loses-data resource-replaced:docker_volume.a");
}

#[test]
fn a_replacement_upstream_reaches_the_disk_and_a_change_in_place_does_not() {
    let on = |subnet| resource("aws_subnet", "net", subnet) + &machine("subnet_id = aws_subnet.net.id");
    let risk = check(
        case(on("cidr_block = 'a'"), on("cidr_block = 'b'")),
        "loses-data resource-replaced:aws_instance.dev",
    )
    .unwrap();
    assert_eq!(
        risk.summary,
        "aws_instance.dev is replaced: its subnet_id follows aws_subnet.net, which changes"
    );
    assert_eq!(risk.detail, "Keep aws_subnet.net as it was.");
    check(case(on("tags = { a = 1 }"), on("tags = { a = 2 }")), FINE);
    check(
        case(on("unheard_of = 1"), on("unheard_of = 2")),
        "may-lose-data resource-changed:aws_instance.dev",
    );

    let timed = |at| {
        resource("time_static", "t", &format!("triggers = {{ a = {at} }}")) + &tied("time_static.t.unix")
    };
    check(case(timed(1), timed(2)), REPLACED);
    let in_full = |at| timed(at).replace("time_static.t.unix", "resource.time_static.t.unix");
    check(case(timed(1), in_full(1)), FINE);
    check(case(in_full(1), in_full(2)), REPLACED);
}

#[test]
fn an_output_is_unknown_to_the_plan_that_changes_its_input() {
    let through = |attribute, input| {
        resource("terraform_data", "a", &format!("input = {{ x = 1; y = {input} }}"))
            + &tied(&format!("terraform_data.a.{attribute}.x"))
    };
    check(case(through("output", 1), through("output", 2)), REPLACED);
    check(case(through("input", 1), through("input", 2)), FINE);
}

#[test]
fn a_chain_takes_no_depth_in_either_order() {
    let chain = |first| {
        let link = |at| {
            resource("random_id", &format!("r{at}"), &format!("keepers = {{ a = random_id.r{}.id }}", at + 1))
        };
        tied("random_id.r0.hex")
            + &(0..500).map(link).collect::<String>()
            + &resource("random_id", "r500", first)
    };
    check(case(chain("byte_length = 4"), chain("byte_length = 8")), REPLACED);
}

#[test]
fn an_agents_script_harms_only_what_the_agent_replaces() {
    let with =
        |script, user: &str| resource("coder_agent", "a", &format!("startup_script = '{script}'")) + user;
    for harmless in [
        machine("user_data = coder_agent.a.init_script"),
        disk("input = coder_agent.a.id"),
        resource("acme_machine", "a", "script = '${coder_agent.a.token} ${coder_agent.a.init_script}'"),
        "module 'ide' { source = 'acme/ide/coder'; agent_id = coder_agent.a.id }".to_owned(),
    ] {
        check(case(with("a", &harmless), with("b", &harmless)), FINE);
    }
    check(case(with("a", &tied("coder_agent.a.id")), with("b", &tied("coder_agent.a.id"))), REPLACED);
}

#[test]
fn a_providers_place_counts_and_its_retries_do_not() {
    let aws = |body: &str| {
        format!("provider 'aws' {{ {body} }}; data 'aws_ami' 'a' {{}};") + &machine("ami = data.aws_ami.a.id")
    };
    let moved = "may-lose-data resource-changed:aws_instance.dev";
    check(case(aws("region = 'a'"), aws("region = 'b'")), moved);
    check(
        case(aws("region = 'a'"), aws("region = 'a'; max_retries = 9; default_tags { tags = { a = 1 } }")),
        FINE,
    );
    let docker = |provider: &str| provider.to_owned() + &resource("docker_volume", "a", "");
    let risk = check(
        case(docker(""), docker("provider 'docker' { host = 'b' };")),
        "may-lose-data resource-changed:docker_volume.a",
    );
    assert!(risk.unwrap().summary.contains("its provider's host changes"));
    check(case(docker(""), docker("provider 'docker' {};")), FINE);
    let google = |zone| {
        format!("provider 'google' {{ zone = '{zone}' }};")
            + &resource("google_compute_disk", "a", "zone = 'own'")
    };
    check(case(google("a"), google("b")), FINE);
}

#[test]
fn an_alias_counts_through_its_configuration_and_into_modules() {
    let providers = "provider 'docker' { host = 'a' }; provider 'docker' { alias = 'same'; host = 'a' }; provider 'docker' { alias = 'far'; host = 'b' };";
    let volume = |body| providers.to_owned() + &resource("docker_volume", "a", body);
    check(case(volume(""), volume("provider = docker.same")), FINE);
    check(
        case(volume(""), volume("provider = docker.far")),
        "may-lose-data resource-changed:docker_volume.a",
    );
    let call = |passed| {
        format!(
            "{providers} module 'm' {{ source = './m'; {passed} }} --- m/main.tf {}",
            resource("docker_volume", "a", "")
        )
    };
    check(
        case(call(""), call("providers = { docker = docker.far }")),
        "may-lose-data resource-changed:module.m.docker_volume.a",
    );
    check(case(volume("provider = docker.far"), ""), "stuck build-fails:docker_volume.a");
}

#[test]
fn other_tags_may_mean_another_place() {
    let volume = resource("docker_volume", "a", "");
    let tagged = |tag| format!("data 'coder_workspace_tags' 't' {{ tags = {{ site = '{tag}' }} }}; {volume}");
    let moved = "may-lose-data provisioner-changed:docker_volume.a";
    check(case(tagged("a"), tagged("b")), moved);
    let given = |before, after| {
        case(&volume, &volume).with(|it| it.provisioner_tags = Some([strings(before), strings(after)]))
    };
    check(given("site=a", "site=b"), moved);
    check(given("scope=user owner=1", "scope=user"), FINE);
    check(given("scope=organization", "scope=user"), moved);
    check(given("site=a scope=organization owner=", "site=a"), FINE);
}

#[test]
fn files_count_however_they_are_reached() {
    let zone = choice("zone", "a b", false);
    let by_value = |text| format!("{zone}{} --- a.txt one --- b.txt {text}", tied("file('${P.zone}.txt')"));
    check(case(by_value("x"), by_value("y")).having("zone=b"), REPLACED);
    check(case(by_value("x"), by_value("y")).having("zone=a"), FINE);
    let listed = |name| format!("{} --- build/{name} text", tied("fileset(path.module, 'build/*')"));
    check(case(listed("a"), listed("b")), REPLACED);
    let packed = |text, other| {
        format!(
            "data 'archive_file' 'a' {{ source_dir = '${{path.module}}/build' }}; {} --- build/a {text} --- b {other}",
            tied("data.archive_file.a.output_sha")
        )
    };
    check(case(packed("x", "x"), packed("y", "x")), CHANGED);
    check(case(packed("x", "x"), packed("x", "y")), FINE);
}

#[test]
fn a_data_source_that_waits_for_a_change_is_unknown() {
    let waiting = |input| {
        format!(
            "{} data 'acme_image' 'a' {{ depends_on = [null_resource.a] }}; {}",
            resource("null_resource", "a", &format!("triggers = {{ a = {input} }}")),
            tied("data.acme_image.a.id")
        )
    };
    check(case(waiting(1), waiting(2)), REPLACED);
}

#[test]
fn a_trigger_fires_on_a_change_and_not_on_being_added() {
    let watched = |input, trigger: &str| {
        resource("terraform_data", "a", &format!("input = {input}"))
            + &disk(&format!("lifecycle {{ replace_triggered_by = [{trigger}] }}"))
    };
    check(case(watched("1", ""), watched("1", "terraform_data.a")), FINE);
    check(case(watched("1", ""), watched("2", "terraform_data.a")), REPLACED);
    check(case(watched("1", "terraform_data.a"), watched("2", "")), FINE);
    check(case(watched("1", ""), watched("2", "terraform_data.a.id")), FINE);
    check(case(watched("1", ""), watched("2", "terraform_data.a.output")), REPLACED);
    check(case(disk(""), watched("1", "terraform_data.a")), FINE);
    for restless in ["WS.start_count", "timestamp()"] {
        check(case(watched(restless, ""), watched(restless, "terraform_data.a")), REPLACED);
    }
}

#[test]
fn what_is_ignored_is_kept_and_what_no_longer_is_may_have_drifted() {
    let ignoring =
        |value, list| disk(&format!("triggers_replace = {value}; lifecycle {{ ignore_changes = {list} }}"));
    check(case(tied("1"), ignoring("2", "[triggers_replace]")), FINE);
    check(case(tied("1"), ignoring("2", "all")), FINE);
    check(case(tied("[1, 2]"), ignoring("[3, 2]", "[triggers_replace[0]]")), FINE);
    check(case(tied("[1, 2]"), ignoring("[1, 3]", "[triggers_replace[0]]")), REPLACED);
    check(case(ignoring("1", "[triggers_replace]"), tied("1")), CHANGED);
    check(case(ignoring("WS.owner_id", "all"), tied("WS.owner_id")), CHANGED);
    check(case(ignoring("1", "[input]"), tied("1")), FINE);
}

#[test]
fn what_every_build_does_is_not_the_updates_doing() {
    check(case(tied("timestamp()"), tied("timestamp()") + "locals { a = 1 }"), FINE);
    check(case(tied("1"), tied("timestamp()")), REPLACED);
    let for_some = |other| {
        choice("fresh", "yes no", true) + &tied(&format!("P.fresh == 'yes' ? timestamp() : '{other}'"))
    };
    check(case(for_some("a"), for_some("b")), REPLACED);
    check(case(tied("0"), tied("WS.start_count")), REPLACED);
    check(case(tied("WS.template_version"), tied("WS.template_version") + "locals { a = 1 }"), REPLACED);
}

#[test]
fn a_secret_or_a_value_that_is_not_known_yet_is_doubt() {
    let source = |sensitive| format!("variable 'a' {{ sensitive = {sensitive} }}; {}", tied("var.a"));
    let given = |old, new, values: [&str; 2]| {
        case(source(old), source(new))
            .sides(|old, new| [old.given, new.given] = values.map(|it| Some(strings(it))))
    };
    check(given(true, true, ["a=hunter2x", "a=hunter3x"]), CHANGED);
    check(given(false, true, ["a=hunter2x", "a=hunter2x"]), FINE);
    check(given(false, false, ["a=1", "a=2"]), REPLACED);
    let later =
        given(false, false, ["a=1", "a=1"]).sides(|_, new| new.unknown_values = Some(vec!["a".into()]));
    assert_eq!(check(later, CHANGED).unwrap().settled_by, Some(Settlement::Values));
    let read = format!("{} --- a.txt x", tied("file('a.txt')"));
    let later = case(&read, &read).sides(|_, new| new.unknown_files = Some(vec!["a.txt".into()]));
    assert_eq!(check(later, CHANGED).unwrap().settled_by, Some(Settlement::Values));
}

#[test]
fn a_holder_matters_only_with_data_in_it() {
    let namespace = |name| resource("kubernetes_namespace", "n", &format!("metadata {{ name = '{name}' }}"));
    let claim = resource("kubernetes_persistent_volume_claim", "home", "");
    check(case(namespace("a"), namespace("b")), FINE);
    check(
        case(namespace("a") + &claim, namespace("b") + &claim),
        "loses-data resource-replaced:kubernetes_namespace.n",
    );
}

#[test]
fn notes_and_doubts_that_cost_no_data() {
    let account = |body| format!("data 'coder_external_auth' 'a' {{ id = 'git'; {body} }}");
    check(case("", account("")), "fine account-required:git");
    check(case("", account("optional = true")), FINE);
    let held = |version| {
        format!(
            "terraform {{ required_providers {{ aws = {{ source = 'hashicorp/aws'; version = '{version}' }} }} }}"
        )
    };
    check(case(held("~> 5.0"), held("~> 4.0")), "unknown provider-lowered:hashicorp/aws");
    check(case(held("~> 4.0"), held("~> 5.0")), FINE);
}

#[test]
fn what_cannot_be_seen_in_full_may_lose_data_if_there_is_any() {
    let huge = resource("null_resource", "a", "count = 1000000000");
    check(case("", &huge), "unknown too-complex:template");
    check(case(disk(""), disk("") + &huge), "may-lose-data too-complex:template");
}
