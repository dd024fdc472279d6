"""Seeded inputs: one function per puzzle, giving one case with no count or sentinel."""
