//! The one type that several can be converted to, by the rules of go-cty's `convert.UnifyUnsafe`.

use super::types::Type;
use crate::hcl::budget::Budget;

/// Of types that are of different kinds, this many are tried as the common one.
const MOST_CANDIDATES: usize = 16;

/// None if there is none. It is [`Type::Unknown`] if it cannot be told, or the budget is spent.
pub fn unify<'a>(types: impl IntoIterator<Item = &'a Type>, budget: &Budget) -> Option<Type> {
    let mut types: Vec<_> = types.into_iter().collect();
    if !budget.spend(types.len()) {
        return Some(Type::Unknown);
    }
    types.dedup();
    common(&types, budget)
}

fn common(types: &[&Type], budget: &Budget) -> Option<Type> {
    match types {
        [] => return Some(Type::Any),
        [only] => return Some((*only).clone()),
        _ if !budget.spend(Budget::STEP) => return Some(Type::Unknown),
        _ => {}
    }
    if types.contains(&&Type::Unknown) {
        // Whatever shares a type with a string becomes one.
        return Some(if types.contains(&&Type::String) { Type::String } else { Type::Unknown });
    }
    let typed: Vec<_> = types.iter().copied().filter(|ty| **ty != Type::Any).collect();
    let first = typed[0];
    let has_any = typed.len() < types.len();
    let all = |test: fn(&Type) -> bool| typed.iter().all(|ty| test(ty));
    let any = |test: fn(&Type) -> bool| typed.iter().any(|ty| test(ty));
    let is_one_kind = typed.iter().all(|ty| std::mem::discriminant(*ty) == std::mem::discriminant(first));

    if is_one_kind && !first.is_primitive() {
        return if has_any { Some(Type::Any) } else { of_one_kind(&typed, budget) };
    }
    if !has_any && (all(Type::is_keyed) || all(|ty| matches!(ty, Type::List(_) | Type::Tuple(_)))) {
        // The tuples first become one list, or the objects one map.
        let (collections, structures): (Vec<&Type>, Vec<&Type>) =
            typed.iter().partition(|ty| ty.element().is_some());
        let merged = as_collection(&structures, budget)
            .filter(|_| structures.iter().any(|ty| !ty.parts().is_empty()))
            .and_then(|merged| as_collection(&[&collections[..], &[&merged]].concat(), budget));
        if merged.is_some() {
            return merged;
        }
    } else if any(|ty| matches!(ty, Type::Object(..))) && any(|ty| matches!(ty, Type::Tuple(_))) {
        return None;
    }
    let mut candidates = types.to_vec();
    candidates.sort_by_key(|ty| (preference(ty), ty.element().map(preference)));
    candidates.dedup();
    candidates.into_iter().take(MOST_CANDIDATES).find(|ty| all_convert(types, ty, budget)).cloned()
}

/// The lower, the more general.
fn preference(ty: &Type) -> u8 {
    match ty {
        Type::String | Type::List(_) | Type::Map(_) => 0,
        Type::Bool | Type::Number | Type::Tuple(_) | Type::Object(..) => 1,
        Type::Set(_) => 2,
        Type::Any | Type::Unknown => 3,
    }
}

fn of_one_kind(types: &[&Type], budget: &Budget) -> Option<Type> {
    let first = types[0];
    let has_same_outline = |ty: &&Type| match (ty, first) {
        (Type::Tuple(a), Type::Tuple(b)) => a.len() == b.len(),
        (Type::Object(a, _), Type::Object(b, _)) => a == b,
        _ => false,
    };
    if types.iter().all(has_same_outline) {
        let across = |at| unify(types.iter().map(|ty| &ty.parts()[at]), budget);
        let parts = (0..first.parts().len()).map(across).collect::<Option<_>>()?;
        let unified = match first {
            Type::Object(names, _) => Type::Object(names.clone(), parts),
            _ => Type::Tuple(parts),
        };
        if all_convert(types, &unified, budget) {
            return Some(unified);
        }
    }
    as_collection(types, budget)
}

fn as_collection(types: &[&Type], budget: &Budget) -> Option<Type> {
    let unified = types[0].holding(unify(types.iter().flat_map(|ty| ty.parts()), budget)?);
    all_convert(types, &unified, budget).then_some(unified)
}

fn all_convert(types: &[&Type], to: &Type, budget: &Budget) -> bool {
    types.iter().all(|from| converts(from, to, budget))
}

/// The element type that `from` gets when it is converted to a collection `to`.
pub(super) fn element_for(from: &Type, to: &Type, budget: &Budget) -> Option<Type> {
    let wanted = to.element()?;
    if *wanted != Type::Any {
        return Some(wanted.clone());
    }
    let element = unify(from.parts(), budget)?;
    let is_mixed = element == Type::Any && from.parts().iter().any(|part| *part != Type::Any);
    (!is_mixed || to.is_keyed()).then_some(element)
}

/// Whether some value of one type converts to the other.
pub(super) fn converts(from: &Type, to: &Type, budget: &Budget) -> bool {
    if !budget.spend(1) {
        return true;
    }
    match (from, to) {
        (Type::Any | Type::Unknown, _) | (_, Type::Any | Type::Unknown) => true,
        _ if from.is_primitive() && to.is_primitive() => from == to || [from, to].contains(&&Type::String),
        (Type::Tuple(from), Type::Tuple(to)) => {
            from.len() == to.len() && from.iter().zip(to.iter()).all(|(from, to)| converts(from, to, budget))
        }
        (_, Type::Object(names, types)) if from.is_keyed() => (names.iter().zip(types.iter()))
            .all(|(name, to)| from.attribute(name).is_some_and(|from| converts(from, to, budget))),
        _ if from.is_keyed() && to.is_keyed() || from.is_sequence() && to.is_sequence() => {
            element_for(from, to, budget)
                .is_some_and(|element| from.parts().iter().all(|part| converts(part, &element, budget)))
        }
        _ => false,
    }
}
