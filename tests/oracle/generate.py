"""Prints the source of generated kernels. A kernel depends only on the seed in its name."""

import argparse
import random

from spin_loops import generate_spin_loop
from statements import generate_kernel

GENERATORS = {"kernel": generate_kernel, "spin": generate_spin_loop}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=GENERATORS)
    parser.add_argument("first_seed", type=int)
    parser.add_argument("count", type=int)
    options = parser.parse_args()
    for seed in range(options.first_seed, options.first_seed + options.count):
        print(GENERATORS[options.kind](random.Random(seed), f"{options.kind}_{seed}"), end="\n\n")


if __name__ == "__main__":
    main()
