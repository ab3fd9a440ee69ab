"""Random integer expressions and conditions, in the vocabulary of device_prelude.cuh."""

import random
from dataclasses import dataclass, field

TYPES = ["int", "unsigned", "int64_t", "uint64_t"]
CONSTANTS = [1, 1, 2, 2, 3, 4, 5, 7, 8, 16, 31, 32, 100, 255, 256, 1000]
LARGE_CONSTANTS = [-1, -3, 0, 65536, 1 << 30, (1 << 31) - 1, -(1 << 31) + 1, (1 << 32) - 16]
ARGUMENTS = ["in->n"] * 4 + ["in->m"] * 3 + [f"in->{name}" for name in "kkuuvlzscb"]
COMPARISONS = ["<", "<", "<", "<=", ">", ">=", "==", "!="]


def cast(type_name, text):
    return f"({type_name})({text})"


@dataclass
class Expressions:
    """Generates expressions over `variables`, which are the integer variables in scope."""

    rng: random.Random
    variables: list[str] = field(default_factory=list)

    def choose_type(self):
        return self.rng.choices(TYPES, [5, 3, 1, 1])[0]

    def choose_axis(self):
        return self.rng.choice("xxxxyyz")

    def make_constant(self, type_name):
        pool = LARGE_CONSTANTS if self.rng.random() < 0.1 else CONSTANTS
        return cast(type_name, self.rng.choice(pool))

    def make_uniform(self, type_name):
        """Returns a value that is the same in every thread."""
        argument = cast(type_name, self.rng.choice(ARGUMENTS))
        other = cast(type_name, self.rng.choice(ARGUMENTS))
        constant = self.make_constant(type_name)
        forms = {
            argument: 10,
            constant: 4,
            cast(type_name, f"blockDim.{self.choose_axis()}"): 1,
            f"SUBTRACT({argument}, {constant})": 2,
            f"MULTIPLY({argument}, {other})": 1,
            f"DIVIDE({argument}, {constant})": 1,
        }
        return self.choose_weighted(forms)

    def make_thread_index(self, type_name):
        axis = self.choose_axis()
        block, size, thread = (f"{name}.{axis}" for name in ("blockIdx", "blockDim", "threadIdx"))
        forms = {
            f"{block} * {size} + {thread}": 10,
            f"{cast(type_name, block)} * 1ULL * {size} + {thread}": 2,
            f"(blockIdx.y * gridDim.x + blockIdx.x) * {size} + {thread}": 2,
            f"{block} * {self.rng.choice(CONSTANTS)} + {thread}": 2,
            f"{size} - 1 - {thread}": 1,
            thread: 3,
            block: 2,
            "get_lane_index()": 1,
        }
        return cast(type_name, self.choose_weighted(forms))

    def make_variable(self, type_name):
        """Prefers the most recently declared variables."""
        if not self.variables:
            return self.make_thread_index(type_name)
        age = min(int(self.rng.expovariate(0.9)), len(self.variables) - 1)
        return cast(type_name, self.variables[-1 - age])

    def make_leaf(self, type_name):
        makers = [self.make_variable, self.make_uniform, self.make_thread_index]
        return self.rng.choices(makers, [6, 3, 1])[0](type_name)

    def make_expression(self, type_name, depth):
        if depth <= 0:
            return self.make_variable(type_name)
        left = self.make_expression(type_name, depth - self.rng.choice([1, 1, 2]))
        right = (
            self.make_expression(type_name, depth - 1)
            if self.rng.random() < 0.2
            else self.make_leaf(type_name)
        )
        if self.rng.random() < 0.55:
            return self.make_affine(type_name, left, right)
        return cast(type_name, self.make_non_affine(type_name, left, right))

    def make_affine(self, type_name, left, right):
        uniform = self.make_uniform(type_name)
        forms = {
            f"ADD({left}, {uniform})": 3,
            f"ADD({left}, {right})": 2,
            f"SUBTRACT({left}, {uniform})": 3,
            f"SUBTRACT({right}, {left})": 2,
            f"MULTIPLY({left}, {uniform})": 2,
            f"ADD(MULTIPLY({left}, {uniform}), {right})": 4,
        }
        return self.choose_weighted(forms)

    def make_non_affine(self, type_name, left, right):
        uniform = self.make_uniform(type_name)
        zero = cast(type_name, 0)
        shift = self.rng.choice([1, 2, 3, 5, 16, 31, f"({right} & 31)"])
        narrow_type = self.rng.choice(["short", "unsigned short", "signed char", "unsigned char"])
        forms = {
            f"MULTIPLY({left}, {right})": 2,
            f"DIVIDE({left}, {uniform})": 4,
            f"REMAINDER({left}, {uniform})": 4,
            f"DIVIDE({right}, {left})": 1,
            f"REMAINDER({right}, {left})": 1,
            f"min({left}, {right})": 3,
            f"max({left}, {right})": 3,
            f"min(max({left}, {zero}), {uniform})": 3,
            f"max({left}, SUBTRACT({zero}, {left}))": 1,
            f"{left} & {right}": 2,
            f"{left} & ~{uniform}": 1,
            f"{left} | {right}": 2,
            f"{left} ^ {right}": 2,
            f"~{left}": 1,
            f"{left} >> {shift}": 3,
            f"({left} >> {shift}) & {self.rng.choice([1, 7, 255])}": 1,
            f"(uint64_t){left} << {shift}": 2,
            cast(self.choose_type(), left): 3,
            cast(narrow_type, left): 2,
            f"{self.make_comparison()} ? {left} : {right}": 4,
            f"ADD({left}, {cast(type_name, self.make_comparison())})": 1,
            f"MULTIPLY_HIGH((unsigned){left}, (unsigned){right})": 1,
            f"MULTIPLY_24((unsigned){left}, (unsigned){right})": 1,
            f"COUNT_BITS((unsigned){left})": 0.5,
            f"COUNT_LEADING_ZEROS((int){left})": 0.5,
            f"(int)((float)(short){left} * 0.75f)": 1,
        }
        return self.choose_weighted(forms)

    def make_index(self):
        return self.make_expression(self.choose_type(), self.rng.choice([0, 0, 0, 1, 1, 2]))

    def make_comparison(self):
        type_name = self.choose_type()
        left = self.make_variable(type_name)
        if self.rng.random() < 0.25:
            left = self.make_affine(type_name, left, self.make_leaf(type_name))
        right = self.rng.choice([self.make_uniform, self.make_uniform, self.make_leaf])(type_name)
        return f"({left} {self.rng.choice(COMPARISONS)} {right})"

    def make_condition(self):
        first, second = self.make_comparison(), self.make_comparison()
        forms = {
            first: 10,
            f"({first} && {second})": 4,
            f"({first} || {second})": 2,
            f"({first} != {second})": 1,
            f"(!({first} & {second}))": 1,
            f"({self.make_expression('int', 2)} < in->n)": 1,
            f"({self.make_variable('int')} & 1)": 1,
        }
        return self.choose_weighted(forms)

    def choose_weighted(self, weights):
        return self.rng.choices(list(weights), list(weights.values()))[0]
