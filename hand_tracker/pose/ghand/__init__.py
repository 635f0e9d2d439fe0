"""`method: ghand`: GHand's base forests, joint-angle forest and DOT."""
