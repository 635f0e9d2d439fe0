# The defaults of all three nodes; each takes the parameters that it declares. Copy this file, and pass the copy
# as config:= to a launch file or as --config to `hand-tracker run`.
/**:
  ros__parameters:
    # Driver whose topic names to use. (default, kinect, openni2, kinect2, azure, realsense, orbbec, zed, oak, gazebo)
    camera: "default"
    # The driver's namespace; empty for its usual one.
    camera_namespace: ""
    # Depth image topic, or the namespace above it; empty for the camera's.
    depth_topic: ""
    # The depth image's calibration; empty to look next to the image.
    camera_info_topic: ""
    # A calibration file to use in place of the depth's camera_info.
    calibration: ""
    # Colour image topic; empty for the camera's.
    color_topic: ""
    # The colour image's calibration; empty to look next to the image.
    color_info_topic: ""
    # The colour camera's pose in the depth's optical frame: x y z, then optionally roll pitch yaw; empty for TF's.
    color_extrinsics: ""
    # Whether colour is read: for its skin, or for method fused.
    use_color: true
    # For a camera that moves: a TF frame that does not.
    fixed_frame: ""
    # A static TF frame to publish on the depth image's, for RViz; empty for none.
    view_frame: ""
    # Which hand the skeleton and palm topics follow. (any, left, right)
    side: "any"
    # Goes before the hands' TF frame names.
    tf_prefix: ""
    # Whether each joint has a TF frame too.
    tf_joints: false
    # Whether to follow /clock.
    use_sim_time: false
    # Which pipeline finds hands and their pose. (unified, fused, paper, ghand)
    method: "unified"
    # What proposes joints in unified; all adds both papers' forests. (network, all)
    proposals: "network"
    # Where the pose forests run. (cpu, cuda)
    device: "cpu"
    # Folder written by `hand-tracker train`; empty for the shipped models.
    model: ""
    # MediaPipe's .tflite or .task file, for fused; empty for that of `get-landmark-model`.
    landmark_model: ""
    # Most hands that unified and fused report at once. (1 to 4)
    max_hands: 2
    # Depth readings nearer than this are ignored, in metres. (0.05 to 5.0)
    min_distance: 0.15
    # Hands are not looked for beyond this depth, in metres. (0.1 to 5.0)
    max_distance: 1.5
    # Metres per unit of depth; 0 for 16-bit millimetres and float metres. (0.0 to 1.0)
    depth_unit: 0.0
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
    # File written by `hand-tracker gestures record`; empty for the built-in gestures alone.
    gestures: ""
