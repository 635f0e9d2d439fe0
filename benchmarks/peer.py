"""Times MediaPipe Hands on a folder's colour images, and prints JSON. It runs in an environment of its own.

peer.py FOLDER COMPLEXITY MAX_HANDS STILLS
"""

import json
import sys
import time
from pathlib import Path

import cv2
from mediapipe.python.solutions.hands import Hands

folder, (complexity, max_hands, stills) = Path(sys.argv[1]), map(int, sys.argv[2:])
passes = []
with Hands(static_image_mode=bool(stills), max_num_hands=max_hands, model_complexity=complexity) as hands:
    for file in sorted(folder.glob("color/*")):
        image = cv2.cvtColor(cv2.imread(str(file)), cv2.COLOR_BGR2RGB)
        start = time.perf_counter()
        found = hands.process(image).multi_hand_landmarks
        passes.append((time.perf_counter() - start, len(found or ())))
print(json.dumps(passes))
