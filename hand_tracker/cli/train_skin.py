"""Learn skin colour (or glove colour) from your own images and masks, for the skin_model setting."""

import argparse
from itertools import chain
from pathlib import Path

from hand_tracker._util.files import refuse_overwriting


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("images", type=Path, metavar="IMAGES", help="A folder of colour images.")
    parser.add_argument(
        "masks", type=Path, metavar="MASKS", help="A folder of masks with the same names: white on skin, else black."
    )
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="The model to write, such as skin.npz.")


def run(args: argparse.Namespace) -> None:
    from tqdm import tqdm

    from hand_tracker.training.skin import pair_with_masks, train_skin_model

    pairs = pair_with_masks(args.images, args.masks)
    refuse_overwriting([args.out], chain.from_iterable(pairs))
    with tqdm(pairs, desc="Counting colours", unit="image", leave=False, disable=None) as progress:
        seen = train_skin_model(progress, args.out)
    print(
        f"Wrote {args.out}: {seen['skin_pixels']} skin pixels and {seen['nonskin_pixels']} others "
        f"from {seen['images']} images."
    )
