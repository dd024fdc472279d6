"""Which puzzles each suite holds, and how their cases are framed and checked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from . import answers
from .cache import BENCH, cache_dir, digest, draft_of
from .workloads import (
    backtracking,
    drafts,
    dynamic_programming,
    fifteen,
    gallery,
    games,
    shortest_paths,
)

COUNTED = "{count}\n{cases}"
PLAIN = "{cases}"
REPLAYED: dict[str, answers.Checker] = {"pots": answers.pots, "maze": answers.maze}


@dataclass(frozen=True)
class Workload:
    suite: str
    name: str
    generate: Callable[[Random], str]
    count: int = 1
    frame: str = PLAIN
    flags: Sequence[str] = ()  # parameters that `puzzle run` needs for this input

    @property
    def checker(self) -> answers.Checker:
        """Exact, unless the baseline may break ties in another way than the language does."""
        return REPLAYED.get(self.name, answers.exact)

    def input_file(self, seed: int) -> Path:
        """The input, which is generated again only when its generator has changed."""
        sources = sorted((BENCH / "kit" / "workloads").glob("*.py"))
        key = digest([f"{self.count} {self.frame}".encode(), *map(Path.read_bytes, sources)])
        path = cache_dir("workloads") / f"{self.name}-{self.suite}-{seed}-{key}.in"
        if not path.exists():
            cases = self._distinct_cases(seed)
            draft = draft_of(path)
            draft.write_text(self.frame.format(count=len(cases), cases="".join(cases)))
            draft.replace(path)
        return path

    def _distinct_cases(self, seed: int) -> list[str]:
        """No case comes twice, so that remembering answers gains nothing."""
        rng = Random(f"{self.name} {self.suite.upper()} {seed}")
        found: dict[str, None] = {}
        for _ in range(5 * self.count):
            found[self.generate(rng)] = None
            if len(found) == self.count:
                break
        return list(found)


def _both_sizes(
    name: str,
    generate: Callable[[Random, bool], str],
    judge_count: int,
    large_count: int,
    frame: str = PLAIN,
    large_flags: Sequence[str] = (),
) -> list[Workload]:
    return [
        Workload("judge", name, lambda rng: generate(rng, False), judge_count, frame),
        Workload("large", name, lambda rng: generate(rng, True), large_count, frame, large_flags),
    ]


SUITES = ("judge", "large", "gallery", "drafts", "reworded")

WORKLOADS = [
    *_both_sizes("dungeon", fifteen.dungeon, 700, 5, "{cases}0 0 0\n"),
    *_both_sizes("cow", fifteen.cow, 1000, 20),
    *_both_sizes("fliptile", fifteen.fliptile, 500, 10),
    *_both_sizes("prime-path", fifteen.prime_path, 30_000, 100, COUNTED, ("-p", "digits=6")),
    *_both_sizes("shuffle", fifteen.shuffle, 54_000, 300, COUNTED),
    *_both_sizes("pots", fifteen.pots, 60_000, 100),
    *_both_sizes("fire", fifteen.fire, 20, 4, COUNTED),
    *_both_sizes("knight-tours", fifteen.knight_tours, 16, 3, COUNTED),
    *_both_sizes("grand-line", fifteen.grand_line, 150, 3),
    Workload("judge", "maze", fifteen.maze),
    *_both_sizes("naruto", fifteen.naruto, 200, 4),
    *_both_sizes("red-black", fifteen.red_black, 47_000, 5, "{cases}0 0\n"),
    *_both_sizes("chessboard", fifteen.chessboard, 30_000, 30, "{cases}-1 -1\n"),
    *_both_sizes("rescue", fifteen.rescue, 500, 5, COUNTED),
    *_both_sizes("tang-monk", fifteen.tang_monk, 20, 3, "{cases}0 0\n"),
    Workload("gallery", "cheapest-flights", gallery.cheapest_flights),
    Workload("gallery", "reindeer-maze", gallery.reindeer_maze),
    Workload("gallery", "labyrinth", gallery.labyrinth),
    Workload("gallery", "eight-puzzle", gallery.eight_puzzle, 200_000),
    Workload("gallery", "fifteen-puzzle", gallery.fifteen_puzzle, 60),
    Workload("gallery", "rush-hour", gallery.rush_hour, 50),
    Workload("gallery", "elevator-rides", gallery.elevator_rides),
    Workload("gallery", "knapsack", gallery.knapsack),
    Workload("gallery", "removal-game", gallery.removal_game),
    Workload("gallery", "queens", gallery.queens, frame="{cases}0\n"),
    Workload("gallery", "grid-paths", gallery.grid_paths),
    Workload("drafts", "pancake-sort", drafts.pancake_sort, 10, COUNTED),
    Workload("drafts", "lights-out", drafts.lights_out),
    Workload("drafts", "stone-game", drafts.stone_game, 20, COUNTED),
    Workload("drafts", "sushi-dice", drafts.sushi_dice),
    Workload("drafts", "domino-tilings", drafts.domino_tilings),
    Workload("drafts", "divisible-digits", drafts.divisible_digits),
    Workload("drafts", "klotski", drafts.klotski, 60, COUNTED),
    Workload("drafts", "open-the-lock", drafts.open_the_lock, 8, COUNTED),
    Workload("drafts", "letter-ladder", drafts.letter_ladder),
    Workload("drafts", "all-keys", drafts.all_keys),
    Workload("drafts", "four-jugs", drafts.four_jugs),
    Workload("drafts", "divisible-paths", drafts.divisible_paths),
    Workload("drafts", "pig-dice", drafts.pig_dice),
    Workload("drafts", "tic-tac-toe-4x4", drafts.tic_tac_toe_4x4),
    Workload("drafts", "sudoku-in-order", drafts.sudoku_in_order, 600, COUNTED),
    Workload("drafts", "doing-homework", drafts.doing_homework, 150, COUNTED),
    Workload("drafts", "cracking-geodes", drafts.cracking_geodes),
    Workload("drafts", "collecting-bugs", drafts.collecting_bugs, 15),
    Workload("drafts", "swap-game", drafts.swap_game, 12, COUNTED),
    Workload("drafts", "book-sort", drafts.book_sort, 60, COUNTED),
    Workload("drafts", "torch-crossing", drafts.torch_crossing, 4),
    Workload("drafts", "knight-probability", drafts.knight_probability, 375),
    Workload("drafts", "hopscotch-addict", drafts.hopscotch_addict),
    Workload("drafts", "multiply-rotate", drafts.multiply_rotate, 400, COUNTED),
    Workload("drafts", "hamiltonian-flights", drafts.hamiltonian_flights, 4, COUNTED),
    Workload("drafts", "ones-and-zeroes", drafts.ones_and_zeroes, 20, COUNTED),
    Workload("drafts", "prime-ring", drafts.prime_ring),
    Workload("drafts", "langford", drafts.langford),
    Workload("drafts", "bridge-repair", drafts.bridge_repair, 2500),
    Workload("drafts", "bad-luck-island", drafts.bad_luck_island, 20, COUNTED),
    Workload("drafts", "swapping-puzzle", drafts.swapping_puzzle, 1200, COUNTED),
    Workload("drafts", "remove-pairs", drafts.remove_pairs, 150, COUNTED),
    Workload("drafts", "madmax", drafts.madmax, 3, COUNTED),
    Workload("drafts", "growing-takes", drafts.growing_takes, 1500, COUNTED),
    Workload("drafts", "kefa-dishes", drafts.kefa_dishes, 4, COUNTED),
    Workload("drafts", "dima-salad", drafts.dima_salad, 150, COUNTED),
    Workload("drafts", "investigation", drafts.investigation),
    Workload("drafts", "addition-chains", drafts.addition_chains, 130, "{cases}0\n"),
    Workload("drafts", "gcd-score", drafts.gcd_score, 2, COUNTED),
    Workload("drafts", "bessies-dream", drafts.bessies_dream),
    Workload("drafts", "guard-gallivant", drafts.guard_gallivant),
    Workload("drafts", "linen-layout", drafts.linen_layout),
    Workload("drafts", "dinner-table", drafts.dinner_table),
    Workload("drafts", "step-counter", drafts.step_counter),
    Workload("drafts", "we-like-agc", drafts.we_like_agc),
    Workload("drafts", "tetravex", drafts.tetravex, 80, "{cases}0\n"),
    Workload("drafts", "caesars-legions", drafts.caesars_legions, 1600, COUNTED),
    Workload("drafts", "store-robot", drafts.store_robot, 5, "{cases}0 0\n"),
    Workload("drafts", "golomb-rulers", drafts.golomb_rulers),
    Workload("drafts", "costas-arrays", drafts.costas_arrays),
    Workload("drafts", "top-spin", drafts.top_spin),
    Workload("drafts", "artillery", drafts.artillery),
    Workload("drafts", "increment-coins", drafts.increment_coins),
    Workload("drafts", "convert-number", drafts.convert_number, 40, COUNTED),
    Workload("drafts", "hill-walk", drafts.hill_walk),
    Workload("drafts", "moovie-mooving", drafts.moovie_mooving),
    Workload("drafts", "beautiful-numbers", drafts.beautiful_numbers, 3, COUNTED),
    Workload("drafts", "parallel-courses", drafts.parallel_courses),
    Workload("drafts", "sliding-king", drafts.sliding_king, 3, "{cases}0 0\n"),
    Workload("drafts", "two-strides", drafts.two_strides),
    Workload("drafts", "knights-in-fen", shortest_paths.knights_in_fen, 150, COUNTED),
    Workload("drafts", "cubic-eight", shortest_paths.cubic_eight, 15, "{cases}0 0\n"),
    Workload("drafts", "holedox", shortest_paths.holedox, 40, "{cases}0 0 0\n"),
    Workload("drafts", "bloxorz", shortest_paths.bloxorz, 20, "{cases}0 0\n"),
    Workload("drafts", "dancing-digits", shortest_paths.dancing_digits, 300, "{cases}0\n"),
    Workload("drafts", "jealous-island", shortest_paths.jealous_island),
    Workload("drafts", "rtg-lift", shortest_paths.rtg_lift),
    Workload("drafts", "mode-maze", shortest_paths.mode_maze),
    Workload("drafts", "halloween-ghosts", shortest_paths.halloween_ghosts, 6, "{cases}0 0\n"),
    Workload("drafts", "pyraminx", shortest_paths.pyraminx, 250_000),
    Workload("drafts", "row-column-shifts", shortest_paths.row_column_shifts, 150, COUNTED),
    Workload("drafts", "train-timetable", shortest_paths.train_timetable),
    Workload("drafts", "hexagram", backtracking.hexagram, 200, "{cases}" + "0 " * 11 + "0\n"),
    Workload("drafts", "tempter-bone", backtracking.tempter_bone, 3500, "{cases}0 0 0\n"),
    Workload("drafts", "krypton-factor", backtracking.krypton_factor, 40, "{cases}0 0\n"),
    Workload("drafts", "free-candies", dynamic_programming.free_candies, 6, "{cases}0\n"),
    Workload("drafts", "prefix-permutations", dynamic_programming.prefix_permutations),
    Workload("drafts", "shut-the-box", dynamic_programming.shut_the_box, 6, COUNTED),
    Workload("drafts", "flood-it", shortest_paths.flood_it, 10, COUNTED),
    Workload("drafts", "keypad-conundrum", shortest_paths.keypad_conundrum),
    Workload("drafts", "othello-endgame", games.othello_endgame),
    Workload("drafts", "reactor-paths", dynamic_programming.reactor_paths),
    Workload("drafts", "paper-squares", shortest_paths.paper_squares, 400, COUNTED),
]
WORKLOADS += [
    replace(workload, suite="reworded")
    for workload in WORKLOADS
    if workload.suite in ("judge", "gallery")
    and (BENCH / "reworded" / f"{workload.name}.puz").exists()
]
