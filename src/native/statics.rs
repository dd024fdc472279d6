//! The values that do not depend on the state. A *fixed* one is compiled in. Any other has a recipe, which is
//! followed again when a question changes its inputs; a recipe that fails means that the code does not fit them.

use super::{Experience, Inputs};
use crate::types::Type;
use crate::value::{List, Value};
use foldhash::HashMap;

pub type Id = usize;
type Recipe = Box<dyn Fn(&[Value]) -> Option<Value> + Send + Sync>;

/// Stands in a table for an entry whose evaluation failed. Native code has no floats of its own.
pub const FAILED: Value = Value::Float(0.0);

pub fn has_failed(value: &Value) -> bool {
    matches!(value, Value::Float(_))
}

#[derive(Default)]
pub struct Statics {
    pub values: Vec<Value>,
    /// For each value: a scalar or the address of its elements, then its size.
    pub words: Vec<[u64; 2]>,
    /// The lists that are known to ascend. Sorting one anew would keep a loop's forms from ever settling.
    pub distinct: Vec<Id>,
    is_fixed: Vec<bool>,
    is_needed: Vec<bool>,
    is_stale: Vec<bool>,
    /// The table of which each is an entry-by-entry image.
    roots: Vec<Id>,
    recipes: Vec<Option<(Vec<Id>, Recipe)>>,
    /// The names of the recipes that are only guesses, and those that have been wrong before.
    guesses: HashMap<Id, String>,
    doubts: Vec<String>,
    derived: HashMap<(String, Vec<Id>), Option<Id>>,
    constants: HashMap<Type, Vec<Id>>,
    pub inputs: usize,
    /// The needed values that have recipes, in order.
    plan: Vec<Id>,
    is_whole: bool,
    scratch: Vec<Value>,
}

fn words_of(value: &Value) -> [u64; 2] {
    let first = match value {
        Value::List(list) => match &**list {
            List::Range(first, _) => *first as u64,
            List::Bytes(_, bytes) => bytes.as_ptr() as u64,
            List::Ints(ints) => ints.as_ptr() as u64,
            List::Shorts(shorts) => shorts.as_ptr() as u64,
            _ => 0,
        },
        _ => value.scalar().unwrap_or(0) as u64,
    };
    [first, value.size() as u64]
}

impl Statics {
    pub fn new(inputs: Inputs, experience: &Experience) -> Statics {
        let Experience { varying, doubts, .. } = experience;
        let mut statics = Statics { is_whole: true, doubts: doubts.clone(), ..Statics::default() };
        for (index, value) in inputs.captures.iter().chain(inputs.rest).enumerate() {
            statics.inputs = statics.add(value.clone(), varying.get(index) != Some(&true), None) + 1;
        }
        statics
    }

    fn add(&mut self, value: Value, is_fixed: bool, recipe: Option<(Vec<Id>, Recipe)>) -> Id {
        self.roots.push(self.values.len());
        self.words.push(words_of(&value));
        self.values.push(value);
        self.is_fixed.push(is_fixed);
        self.is_needed.push(false);
        self.is_stale.push(false);
        self.recipes.push(recipe);
        self.values.len() - 1
    }

    pub fn is_fixed(&self, id: Id) -> bool {
        self.is_fixed[id]
    }

    pub fn constant(&mut self, value: Value, ty: &Type) -> Id {
        let mut alike = self.constants.get(ty).into_iter().flatten().rev().take(256);
        if let Some(&id) = alike.find(|&&id| self.values[id].is_surely(&value)) {
            return id;
        }
        let id = self.add(value, true, None);
        self.constants.entry(ty.clone()).or_default().push(id);
        id
    }

    /// The value that a recipe makes of others, or `None` if it fails on them as they are now. Recipes with the
    /// same name must be the same.
    pub fn derive(
        &mut self,
        name: &str,
        from: &[Id],
        recipe: impl Fn(&[Value]) -> Option<Value> + Send + Sync + 'static,
    ) -> Option<Id> {
        let key = (name.to_string(), from.to_vec());
        if let Some(&known) = self.derived.get(&key) {
            return known;
        }
        let is_fixed = from.iter().all(|&id| self.is_fixed[id]);
        let value = recipe(&from.iter().map(|&id| self.values[id].clone()).collect::<Vec<_>>());
        let id = value
            .map(|value| self.add(value, is_fixed, (!is_fixed).then(|| (from.to_vec(), Box::new(recipe) as Recipe))));
        self.derived.insert(key, id);
        id
    }

    /// Whether a test holds now. If so, the code is used only for inputs where it still does.
    pub fn rely_on(
        &mut self,
        name: &str,
        from: &[Id],
        test: impl Fn(&[Value]) -> bool + Send + Sync + 'static,
    ) -> bool {
        self.derive(name, from, move |values| test(values).then_some(Value::None))
            .inspect(|&id| self.need(id))
            .is_some()
    }

    /// [`Statics::derive`], for a recipe that code can do without. It is left out once other inputs have failed it.
    pub fn guess(
        &mut self,
        name: &str,
        from: Id,
        recipe: impl Fn(&[Value]) -> Option<Value> + Send + Sync + 'static,
    ) -> Option<Id> {
        let is_doubted = !self.is_fixed[from] && self.doubts.iter().any(|doubt| doubt == name);
        let id = (!is_doubted).then(|| self.derive(name, &[from], recipe))??;
        self.guesses.insert(id, name.into());
        Some(id)
    }

    /// [`Statics::rely_on`], likewise.
    pub fn bet_on(&mut self, name: &str, from: Id, test: impl Fn(&Value) -> bool + Send + Sync + 'static) -> bool {
        self.guess(name, from, move |values| test(&values[0]).then_some(Value::None))
            .inspect(|&id| self.need(id))
            .is_some()
    }

    pub fn root(&self, table: Id) -> Id {
        self.roots[table]
    }

    pub fn set_root(&mut self, image: Id, table: Id) {
        self.roots[image] = self.roots[table];
    }

    pub fn need(&mut self, id: Id) {
        if !std::mem::replace(&mut self.is_needed[id], true) {
            let from = self.recipes[id].as_ref().map(|(from, _)| from.clone());
            from.into_iter().flatten().for_each(|id| self.need(id));
        }
    }

    pub fn forget_needs(&mut self) {
        self.is_needed.fill(false);
    }

    /// Drops what served only the compiler.
    pub fn finish(&mut self) {
        (self.derived, self.constants) = Default::default();
        for id in (self.inputs..self.values.len()).filter(|&id| !self.is_needed[id]) {
            (self.values[id], self.recipes[id]) = (Value::None, None);
        }
        self.plan = (0..self.values.len()).filter(|&id| self.recipes[id].is_some()).collect();
    }

    /// Takes new inputs. Gives whether the code fits them, and notes a guess that does not.
    pub fn bind(&mut self, inputs: Inputs, experience: &mut Experience) -> bool {
        let was_whole = std::mem::take(&mut self.is_whole);
        for (id, value) in inputs.captures.iter().chain(inputs.rest).enumerate() {
            self.is_stale[id] = !self.values[id].is_surely(value);
            if self.is_stale[id] {
                if self.is_fixed[id] {
                    return false;
                }
                (self.words[id], self.values[id]) = (words_of(value), value.clone());
            }
        }
        for &id in &self.plan {
            let Some((from, recipe)) = &self.recipes[id] else { continue };
            self.is_stale[id] = false;
            if was_whole && !from.iter().any(|&id| self.is_stale[id]) {
                continue;
            }
            let made = match from[..] {
                [only] => recipe(&self.values[only..=only]),
                _ => {
                    self.scratch.clear();
                    self.scratch.extend(from.iter().map(|&id| self.values[id].clone()));
                    recipe(&self.scratch)
                }
            };
            let Some(value) = made else {
                experience
                    .doubts
                    .extend(self.guesses.get(&id).filter(|name| !experience.doubts.contains(name)).cloned());
                return false;
            };
            self.is_stale[id] = value.scalar().is_none() || !value.is_surely(&self.values[id]);
            (self.words[id], self.values[id]) = (words_of(&value), value);
        }
        self.is_whole = true;
        true
    }
}
