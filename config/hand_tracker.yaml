# The defaults of all three nodes; each takes the parameters that it declares. Copy this file, and pass the copy
# as config:= to a launch file or as --config to `hand-tracker run`.
/**:
  ros__parameters:
    # Driver whose topic names to use. (default, kinect)
    camera: "default"
    # Depth image topic, or the namespace above it; empty for the camera's.
    depth_topic: ""
    # The depth image's calibration; empty to look next to the image.
    camera_info_topic: ""
    # Colour image registered to the depth; empty for the camera's.
    color_topic: ""
    # Whether skin colour helps to find the hand.
    use_color: true
    # Which hand the skeleton topic follows. (any, left, right)
    side: "any"
    # Which pipeline finds hands and their pose. (unified, paper, ghand)
    method: "unified"
    # Folder written by `hand-tracker train`; empty for the shipped models.
    model: ""
    # Most hands that unified reports at once. (1 to 4)
    max_hands: 2
    # Depth readings nearer than this are ignored, in metres. (0.05 to 5.0)
    min_distance: 0.15
    # Hands are not looked for beyond this depth, in metres. (0.1 to 5.0)
    max_distance: 1.5
    # Hands left of this x of the camera's optical frame are ignored, in metres. (-5.0 to 5.0)
    min_x: -5.0
    # Hands right of this x of the camera's optical frame are ignored, in metres. (-5.0 to 5.0)
    max_x: 5.0
    # Hands above this y of the camera's optical frame are ignored, in metres. (-5.0 to 5.0)
    min_y: -5.0
    # Hands below this y of the camera's optical frame are ignored, in metres. (-5.0 to 5.0)
    max_y: 5.0
    # File written by `hand-tracker train-skin`; empty for the Jones-Rehg model.
    skin_model: ""
    # Confidence that a hand must reach before it is reported. (0.0 to 1.0)
    min_confidence: 0.5
