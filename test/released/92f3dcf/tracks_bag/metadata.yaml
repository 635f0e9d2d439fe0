rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: null
  duration:
    nanoseconds: 366666667
  files:
  - duration:
      nanoseconds: 366666667
    message_count: 86
    path: tracks_bag.mcap
    starting_time:
      nanoseconds_since_epoch: 0
  message_count: 86
  relative_file_paths:
  - tracks_bag.mcap
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 0
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 12
    topic_metadata:
      name: /hand_tracker/skeleton
      offered_qos_profiles: ''
      serialization_format: cdr
      type: hand_tracker/msg/HandSkeleton
      type_description_hash: 
        RIHS01_d7c9243874342991392daf20cf2b08be29edefeeb59fd68730f36b1b56798d2c
  - message_count: 12
    topic_metadata:
      name: /hand_tracker/palm
      offered_qos_profiles: ''
      serialization_format: cdr
      type: geometry_msgs/msg/PoseStamped
      type_description_hash: 
        RIHS01_10f3786d7d40fd2b54367835614bff85d4ad3b5dab62bf8bca0cc232d73b4cd8
  - message_count: 12
    topic_metadata:
      name: /hand_tracker/hands
      offered_qos_profiles: ''
      serialization_format: cdr
      type: hand_tracker/msg/HandSkeletonArray
      type_description_hash: 
        RIHS01_90c3ea7cbf825cfc026f1ec341c334918c11805af13a1138bb70e9f37da9f135
  - message_count: 12
    topic_metadata:
      name: /hand_tracker/gestures
      offered_qos_profiles: ''
      serialization_format: cdr
      type: hand_tracker/msg/HandGesture
      type_description_hash: 
        RIHS01_e9dd75afd1f547b8461f0e3b2e05fbf8812f5ba05a61aa599466abcabe869f49
  - message_count: 12
    topic_metadata:
      name: /tf
      offered_qos_profiles: ''
      serialization_format: cdr
      type: tf2_msgs/msg/TFMessage
      type_description_hash: 
        RIHS01_e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087
  - message_count: 12
    topic_metadata:
      name: /hand_tracker/joint_states
      offered_qos_profiles: ''
      serialization_format: cdr
      type: sensor_msgs/msg/JointState
      type_description_hash: 
        RIHS01_a13ee3a330e346c9d87b5aa18d24e11690752bd33a0350f11c5882bc9179260e
  - message_count: 12
    topic_metadata:
      name: /hand_tracker/markers
      offered_qos_profiles: ''
      serialization_format: cdr
      type: visualization_msgs/msg/MarkerArray
      type_description_hash: 
        RIHS01_86cb8800b6fb05b5eff1abd7a56f62a5641d3ae9a1c29e78e67e704f1d067dcf
  - message_count: 2
    topic_metadata:
      name: /hand_tracker/events
      offered_qos_profiles: ''
      serialization_format: cdr
      type: hand_tracker/msg/HandEvent
      type_description_hash: 
        RIHS01_15e1f6e0dc97448eccc1585e48f36742a2dd46216e43c4524685e207fb1aea67
  version: 8
