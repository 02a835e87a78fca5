use super::Want::OverBudget;
use super::check;

/// `step` applied 40 times over, with `x` for the result so far.
fn repeated(start: &str, step: &str) -> String {
    (0..40).fold(start.to_owned(), |inner, _| format!("[for x in [{inner}] : {step}][0]"))
}

#[test]
fn what_would_grow_without_bound_ends_at_the_budget() {
    let loops = format!("{}x{}", "[for x in range(1000) : ".repeat(8), "]".repeat(8));
    check(&[
        (&loops, OverBudget),
        (&repeated(r#""ab""#, r#""${x}${x}""#), OverBudget),
        (&repeated("s", r#""${x}-${x}""#), OverBudget),
        (&repeated("[1]", "concat(x, x)"), OverBudget),
        (&format!("jsonencode({})", repeated("1", "[x, x]")), OverBudget),
        (&repeated(r#""aa""#, r#"replace(x, "a", x)"#), OverBudget),
        ("setproduct(range(1000), range(1000), range(1000))", OverBudget),
        (r#"[for x in range(1000) : replace(format("%4000s", ""), "/ {1,900}b/", "")]"#, OverBudget),
        (r#"[for x in range(1000) : [for y in range(9) : csvdecode("a")]]"#, OverBudget),
        (r#"format("%999999999999s", "")"#, OverBudget),
        (r#"indent(999999999999, "\n")"#, OverBudget),
        (r#"templatefile("itself.tftpl", {})"#, OverBudget),
    ]);
}
