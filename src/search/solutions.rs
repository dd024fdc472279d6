//! Every path, one at a time, in move order.
//!
//! A fused loop runs ahead. The search then follows it to where it stopped, and so passes over all that it found barren.
//! That needs no proof of progress, since a walk that has ended has met no cycle.

use super::dense::{Cursor, Job, Pause};
use super::graph::Graph;
use super::narrow::{Boxed, Restarted};
use super::stint::Stint;
use super::{Batch, Edge, Found, Halt, Pulse, Status, Store, Trail, Words, add};
use crate::limits;

/// The least work below a barren state for which it is stored, where there is no cycle.
const WORTH_STORING: u64 = 16;

/// How much of each path is read.
#[derive(Clone, Copy)]
pub enum Detail {
    Cost,
    /// The trail then has no other state.
    End,
    Route,
}

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Free,
    OnPath,
    /// No path goes on from here to a goal, as so many states or more would show again.
    Barren(u16),
}

impl Mark {
    fn barren(work: u64) -> Mark {
        Mark::Barren(work.try_into().unwrap_or(u16::MAX))
    }
}

struct Frame {
    /// Its edges on the stack, and the one after that being followed.
    start: usize,
    next: usize,
    cost: i64,
    number: Option<u32>,
    found_before: u64,
    work_before: u64,
}

pub struct Solutions<'a> {
    source: Boxed<'a>,
    ends_anywhere: bool,
    /// If so, only barren states with some work below them are stored.
    acyclic: bool,
    store: Store,
    marks: Vec<Mark>,
    /// The first frame's edges lead to the starts.
    frames: Vec<Frame>,
    edges: Vec<u64>,
    batch: Batch,
    found: u64,
    /// The states that it has been through, or has been spared.
    work: u64,
    /// `None` if no loop may run ahead.
    stint: Option<Stint>,
    /// For each depth on the way to where it stopped, deepest first: how many of the last edges are left to follow.
    left: Vec<usize>,
}

impl<'a> Solutions<'a> {
    pub fn new(mut source: Boxed<'a>, ends_anywhere: bool, acyclic: bool) -> Found<Solutions<'a>> {
        let words = source.words();
        let (mut distinct, mut edges) = (Store::new(Words::whole(words.width)), Vec::new());
        for start in source.starts()?.chunks_exact(words.width) {
            if distinct.insert(start)?.1 {
                edges.extend(start.iter().copied().chain([0, 0]));
            }
        }
        let frames = vec![Frame { start: 0, next: 0, cost: 0, number: None, found_before: 0, work_before: 0 }];
        let (store, marks, batch) = (Store::new(words), Vec::new(), Batch::default());
        let (stint, left) = ((!ends_anywhere).then(Stint::default), Vec::new());
        Ok(Solutions {
            source,
            ends_anywhere,
            acyclic,
            store,
            marks,
            frames,
            edges,
            batch,
            found: 0,
            work: 0,
            stint,
            left,
        })
    }

    /// The edge that a frame is following.
    fn followed(&self, frame: &Frame) -> Edge<'_> {
        Edge(&self.edges[frame.next - self.store.words.width - 2..frame.next])
    }

    fn mark(&mut self, at: usize, mark: Mark) -> Found<u32> {
        let (number, is_new) = self.store.insert(&self.edges[at..at + self.store.words.width])?;
        if is_new {
            limits::push(&mut self.marks, mark)?;
        }
        self.marks[number as usize] = mark;
        Ok(number)
    }

    pub fn next_trail(&mut self, detail: Detail) -> Found<Option<Trail>> {
        let (width, mut pulse) = (self.store.words.width, Pulse::default());
        while let Some(frame) = self.frames.last_mut() {
            let (at, before) = (frame.next, frame.cost);
            if at == self.edges.len() {
                self.leave()?;
                continue;
            }
            frame.next += width + 2;
            pulse.beat(1, self.work as usize, 0)?;
            let work_before = self.work;
            if (self.left.is_empty() || !self.acyclic) && self.passes_over(at)? {
                self.left.clear();
                continue;
            }
            self.work += 1;
            let state = &self.edges[at..at + width];
            self.source.expand(state, &mut self.batch)?;
            let (head, cost) = (self.batch.heads[0], add(before, self.edges[at + width] as i64)?);
            match head.status {
                Status::Failed => return Err(Halt::Failed(state.to_vec())),
                Status::Late => continue,
                _ => {}
            }
            let ends = head.status == Status::Goal || self.ends_anywhere;
            let trail = if ends { Some(self.trail(add(cost, head.pays)?, detail)) } else { None };
            let (start, number) =
                (self.edges.len(), if self.acyclic { None } else { Some(self.mark(at, Mark::OnPath)?) });
            limits::reserve(&mut self.edges, self.batch.words.len())?;
            self.edges.extend_from_slice(&self.batch.words);
            let next = self.left.pop().map_or(start, |left| self.edges.len() - left * (width + 2));
            limits::push(&mut self.frames, Frame { start, next, cost, number, found_before: self.found, work_before })?;
            if ends {
                self.found += 1;
                return Ok(trail);
            }
        }
        Ok(None)
    }

    /// Whether the state at `at` on the stack turns out to lead to no goal.
    fn passes_over(&mut self, at: usize) -> Found<bool> {
        let state = &self.edges[at..at + self.store.words.width];
        match self.store.find(state).map(|number| self.marks[number as usize]) {
            Some(Mark::Barren(work)) => {
                self.work += u64::from(work);
                self.stint.iter_mut().for_each(|stint| stint.spare(work.into()));
            }
            Some(Mark::OnPath) => self.close_cycle(state.to_vec())?,
            _ => return Ok(self.left.is_empty() && self.runs_ahead(at)?),
        }
        Ok(true)
    }

    /// The same, by the fused loop. If that stops short, it notes the way there.
    fn runs_ahead(&mut self, at: usize) -> Found<bool> {
        self.stint.iter_mut().for_each(Stint::miss);
        let Some(fuel) = self.stint.as_ref().and_then(Stint::length) else { return Ok(false) };
        let (width, stack, mut cursor) =
            (self.store.words.width, &mut self.batch.words, Cursor { fuel, ..Cursor::default() });
        stack.clear();
        stack.extend(self.edges[at..at + width].iter().chain(&[0, 0]));
        let paused = self.source.fused(Job::Seek { stack, cursor: &mut cursor });
        let (work, depths) = (fuel - cursor.fuel, stack.chunks_exact(width + 2).map(|row| row[width + 1] as usize));
        self.work += work;
        let goal = match paused {
            Some(Pause::Done) if work < WORTH_STORING => return Ok(true),
            Some(Pause::Done) => return self.mark(at, Mark::barren(work)).map(|_| true),
            Some(Pause::Goal) => Some(cursor.tie as usize),
            Some(Pause::Again) => None,
            _ => {
                self.stint = paused.is_none().then(Stint::default);
                return Ok(false);
            }
        };
        let deepest = goal.or(depths.clone().next_back()).unwrap_or(0);
        // Above the deepest, the edge on the way is left too.
        self.left.extend((0..deepest).map(|above| usize::from(above > 0)));
        depths.chain(goal).filter(|&depth| depth > 0).for_each(|depth| self.left[deepest - depth] += 1);
        // Where goals are everywhere, following the loop takes as long as doing without it.
        if goal.is_some() && work < 2 * deepest as u64 {
            self.stint.iter_mut().for_each(Stint::hit);
        }
        Ok(false)
    }

    fn leave(&mut self) -> Found<()> {
        let Some(frame) = self.frames.pop() else { return Ok(()) };
        self.edges.truncate(frame.start);
        let (is_barren, work) = (self.found == frame.found_before, self.work - frame.work_before);
        if let Some(number) = frame.number {
            self.marks[number as usize] = if is_barren { Mark::barren(work) } else { Mark::Free };
        } else if let Some(parent) = self.frames.last().filter(|_| is_barren && work > WORTH_STORING) {
            self.mark(parent.next - self.store.words.width - 2, Mark::barren(work))?;
        }
        Ok(())
    }

    /// The walk has returned to `state`: an error if a goal can be reached from there.
    fn close_cycle(&mut self, state: Vec<u64>) -> Found<()> {
        let mut most = 64;
        let graph = loop {
            let graph = Graph::explore(&mut Restarted(&mut *self.source, state.clone()), most)?;
            if self.ends_anywhere || graph.numbers().any(|number| graph.is_goal(number)) {
                let path = self.frames.iter().map(|frame| self.followed(frame).to().to_vec());
                return Err(Halt::Cycle(path.skip_while(|other| *other != state).collect()));
            }
            if graph.is_whole() {
                break graph;
            }
            most *= 4;
        };
        for number in graph.numbers() {
            if graph.head(number).status == Status::Failed {
                return Err(Halt::Failed(graph.store.state(number).to_vec()));
            }
            let at = self.edges.len();
            self.edges.extend_from_slice(graph.store.state(number));
            self.mark(at, Mark::Barren(0))?;
            self.edges.truncate(at);
        }
        Ok(())
    }

    fn trail(&self, cost: i64, detail: Detail) -> Trail {
        let width = self.store.words.width;
        let mut trail = Trail { cost, width, ..Trail::default() };
        let frames = &self.frames[match detail {
            Detail::Cost => return trail,
            Detail::End => self.frames.len() - 1,
            Detail::Route => 0,
        }..];
        trail.states.reserve_exact(frames.len() * width);
        trail.steps.reserve_exact(frames.len() - 1);
        for (depth, frame) in frames.iter().enumerate() {
            let edge = self.followed(frame);
            trail.states.extend_from_slice(edge.to());
            if depth > 0 {
                let tried = self.edges[frame.start..frame.next].chunks_exact(width + 2);
                let is_alike = |other: &&[u64]| other[..=width].iter().zip(edge.0).all(|(a, b)| a == b);
                trail.steps.push((edge.cost(), tried.filter(is_alike).count() as u32 - 1));
            }
        }
        trail
    }
}
