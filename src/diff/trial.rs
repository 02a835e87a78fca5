//! One workspace, as a form describes it, and what a change does to it.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::evaluated::{self, sources};
use super::{Snapshot, WorkspaceFilter, secrets_of, variables};
use crate::identity::Strings;
use crate::risk::Risk;
use crate::workspace::Program;
use crate::workspace::form::{Form, form};

/// One template, or a change to one.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Sides {
    #[tsify(optional)]
    before: Option<Snapshot>,
    after: Snapshot,
    #[tsify(optional)]
    classic_parameter_flow: Option<bool>,
}

#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Question {
    /// The form is the earlier side's, and so the workspace is one that would update.
    is_before: bool,
    #[tsify(type = "Record<string, string>")]
    answers: Strings,
    /// By default, the template's default one. A name that none has chooses none.
    #[tsify(optional)]
    preset: Option<String>,
}

#[derive(Serialize, Tsify)]
pub struct Tried {
    form: Form,
    /// Of its update. Absent for the later side, and for values that the form refuses.
    #[serde(skip_serializing_if = "Option::is_none")]
    risks: Option<Vec<Risk>>,
}

/// It is worked out from the real values, and then masked.
pub fn try_workspace(sides: &Sides, Question { is_before, answers, preset }: Question) -> Tried {
    let Sides { before, after, classic_parameter_flow } = sides;
    let secrets = secrets_of(&Vec::from_iter(before.iter().chain([after])));
    let updating = before.as_ref().filter(|_| is_before);
    let asking = updating.unwrap_or(after);
    let mut form = form(&Program::new(sources(asking, &asking.values())), &answers, preset.as_deref());

    let risks = updating.filter(|_| !form.refuses()).map(|before| {
        let parameters = Some(answers.into_iter().chain(form.preset_values.clone()).collect());
        let filter = WorkspaceFilter { parameters, classic_parameter_flow: *classic_parameter_flow };
        let values = variables::compare(before, after, &secrets).values;
        evaluated::compare([before, after], &values, &secrets, &filter).0
    });
    secrets.screen(form.texts());
    Tried { form, risks }
}
