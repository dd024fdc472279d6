//! The source of a generator's choices: a seed, and bytes with which a fuzzer can steer the first of them.

pub struct Dice {
    random: fastrand::Rng,
    steering: std::vec::IntoIter<u8>,
}

impl Dice {
    pub fn new(seed: u64, steering: &[u8]) -> Dice {
        Dice { random: fastrand::Rng::with_seed(seed), steering: Vec::from(steering).into_iter() }
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (self.random.u32(..) as usize + usize::from(self.steering.next().unwrap_or(0))) % bound
    }

    pub fn between(&mut self, low: i64, high: i64) -> i64 {
        low + self.below((high - low + 1) as usize) as i64
    }

    pub fn one_in(&mut self, odds: usize) -> bool {
        self.below(odds) == 0
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}
