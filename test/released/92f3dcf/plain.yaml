camera: orbbec
method: paper
max_distance: 1.2
max_hands: 1
tf_joints: true
