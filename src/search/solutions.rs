//! Every path, one at a time, in move order.

use super::graph::Graph;
use super::narrow::{Boxed, Restarted};
use super::{Batch, Edge, Found, Halt, Pulse, Status, Store, Trail, Words, add};
use crate::limits;

#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Free,
    OnPath,
    /// No path goes on from here to a goal.
    Barren,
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
    work: u64,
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
        Ok(Solutions { source, ends_anywhere, acyclic, store, marks, frames, edges, batch, found: 0, work: 0 })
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

    pub fn next_trail(&mut self, route: bool) -> Found<Option<Trail>> {
        let (width, mut pulse) = (self.store.words.width, Pulse::default());
        while let Some(frame) = self.frames.last_mut() {
            let (at, before) = (frame.next, frame.cost);
            if at == self.edges.len() {
                self.leave()?;
                continue;
            }
            frame.next += width + 2;
            pulse.beat(1, self.work as usize, 0)?;
            let state = &self.edges[at..at + width];
            match self.store.find(state).map(|number| self.marks[number as usize]) {
                Some(Mark::Barren) => continue,
                Some(Mark::OnPath) => {
                    self.close_cycle(state.to_vec())?;
                    continue;
                }
                _ => {}
            }
            self.work += 1;
            self.source.expand(state, &mut self.batch)?;
            let (head, cost) = (self.batch.heads[0], add(before, self.edges[at + width] as i64)?);
            match head.status {
                Status::Failed => return Err(Halt::Failed(state.to_vec())),
                Status::Late => continue,
                _ => {}
            }
            let ends = head.status == Status::Goal || self.ends_anywhere;
            let trail = if ends { Some(self.trail(add(cost, head.pays)?, route)) } else { None };
            let (start, number) =
                (self.edges.len(), if self.acyclic { None } else { Some(self.mark(at, Mark::OnPath)?) });
            limits::reserve(&mut self.edges, self.batch.words.len())?;
            self.edges.extend_from_slice(&self.batch.words);
            limits::push(
                &mut self.frames,
                Frame { start, next: start, cost, number, found_before: self.found, work_before: self.work },
            )?;
            if ends {
                self.found += 1;
                return Ok(trail);
            }
        }
        Ok(None)
    }

    fn leave(&mut self) -> Found<()> {
        let Some(frame) = self.frames.pop() else { return Ok(()) };
        self.edges.truncate(frame.start);
        let is_barren = self.found == frame.found_before;
        if let Some(number) = frame.number {
            self.marks[number as usize] = if is_barren { Mark::Barren } else { Mark::Free };
        } else if let Some(parent) = self.frames.last().filter(|_| is_barren && self.work - frame.work_before >= 8) {
            self.mark(parent.next - self.store.words.width - 2, Mark::Barren)?;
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
            self.mark(at, Mark::Barren)?;
            self.edges.truncate(at);
        }
        Ok(())
    }

    fn trail(&self, cost: i64, route: bool) -> Trail {
        let width = self.store.words.width;
        let mut trail = Trail { cost, width, ..Trail::default() };
        for (depth, frame) in self.frames.iter().enumerate().filter(|_| route) {
            let edge = self.followed(frame);
            trail.states.extend_from_slice(edge.to());
            if depth > 0 {
                let tried = self.edges[frame.start..frame.next].chunks_exact(width + 2);
                trail
                    .steps
                    .push((edge.cost(), tried.filter(|other| other[..=width] == edge.0[..=width]).count() as u32 - 1));
            }
        }
        trail
    }
}
