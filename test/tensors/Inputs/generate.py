"""generate.py SEED COUNT SOURCE INDEX: writes COUNT tensor programs, and where each is.

A program is a factory and up to four more steps. In some the last step has a
slip: a wrong argument, or a tensor that it is not meant for. The least used
steps come first, so a few hundred programs use them all.
"""

import json
import random
import sys
from collections import Counter
from pathlib import Path

import layers  # noqa: F401 (enrolls its steps)
import operators
from draft import COMMON, SOURCES, STEPS, Draft, Step

SLIPPED = 0.62
RANKS = (0, 1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 4, 5)


def take(draft: Draft, name: str, write) -> None:
    draft.names.append(name)
    write(draft, name)


def least_used(rng: random.Random, candidates: list[int], used: Counter) -> Step:
    fewest = min(used[at] for at in candidates)
    chosen = rng.choice([at for at in candidates if used[at] == fewest])
    used[chosen] += 1
    return STEPS[chosen]


def start(rng: random.Random, number: int, first: Step | None, unusual: bool) -> Draft:
    """A draft with a tensor that `first` fits."""
    factory = list(SOURCES)[number % len(SOURCES)]
    while True:
        for _ in range(10):
            draft = Draft(rng, number)
            if unusual and draft.chance(0.5):
                draft.default = "Double"
                draft.names.append("set_default_dtype")
                draft.say("torch::set_default_dtype(caffe2::TypeMeta::Make<double>())")
                draft.dtype = draft.pick("Double", draft.pick(*COMMON))
            else:
                draft.dtype = draft.pick("Half", "BFloat16") if unusual else draft.pick(*COMMON)
            draft.shape = [
                draft.small() for _ in range(draft.pick(*(first.ranks if first else RANKS)))
            ]
            take(draft, factory, SOURCES[factory])
            if draft.rank > 1 and draft.chance(0.12):
                take(draft, "permute", operators.permute)
            if not first or first.fits(draft):
                return draft
        factory = rng.choice(("zeros", "ones", "rand", "randn"))


def slip(draft: Draft, step: Step) -> Draft | None:
    """The draft after `step` with a slip, if the step has a place for one."""
    if not step.is_safe(draft):
        return None
    trial, other = draft.fork(), draft.fork()
    if not step.fits(draft):
        try:
            take(trial, step.name, step.write)
        except (IndexError, ValueError):  # It takes its arguments from sizes that the tensor lacks.
            return None
        return trial
    take(trial, step.name, step.write)
    if not trial.places:
        return None
    other.slip_at = draft.rng.randrange(trial.places)
    take(other, step.name, step.write)
    return other


def write(rng: random.Random, number: int, used: Counter, slipped: Counter) -> Draft:
    everything = list(range(len(STEPS)))
    unusual = rng.random() < 0.05
    slips = rng.random() < SLIPPED
    # Only programs that are meant to run count towards using every step.
    counts = Counter() if slips or unusual else used
    length = rng.choice((0, 0, 1, 1, 2, 3) if slips else (0, 1, 2, 3, 3, 4, 4, 4))
    last = least_used(rng, everything, slipped) if slips and not length else None
    step = least_used(rng, everything, counts) if length else None
    draft = start(rng, number, step or (last if rng.random() < 0.7 else None), unusual)
    length = min(length, 5 - slips - len(draft.names))
    while step:
        take(draft, step.name, step.write)
        length -= 1
        if length <= 0 or not 0 < draft.count < 3000 or draft.rank > 5:
            break
        fitting = [at for at, each in enumerate(STEPS) if each.fits(draft) and each.is_safe(draft)]
        step = least_used(rng, fitting, counts)
    while slips and draft.count:
        step, last = last or rng.choice(STEPS), None
        if (step.fits(draft) or rng.random() < 0.3) and (result := slip(draft, step)):
            draft = result
            break
    if draft.default != "Float":
        draft.say("torch::set_default_dtype(caffe2::TypeMeta::Make<float>())")
    return draft


def main() -> None:
    seed, count, source, index = sys.argv[1:]
    used: Counter = Counter()
    slipped: Counter = Counter()
    lines, programs = ['#include "program.h"'], []
    for number in range(int(count)):
        draft = write(random.Random(f"{seed} {number}"), number, used, slipped)
        text = [*draft.types, f"PROGRAM({number}) {{"]
        text += [f"  AT {line}" for line in draft.lines] + [
            f"  DTYPE({draft.t}); SIZES({draft.t});",
            "}",
        ]
        programs.append(
            {"first": len(lines) + 1, "text": text, "names": draft.names, "steps": draft.steps}
        )
        lines += text
    Path(source).write_text("\n".join(lines) + "\n")
    Path(index).write_text(json.dumps(programs))


if __name__ == "__main__":
    main()
