<?xml version="1.0"?>
<!-- Written by scripts/write_urdf.py. -->
<robot name="hand_right">
  <material name="skin"><color rgba="0.8 0.8 0.8 1"/></material>
  <link name="hand_right">
    <visual><origin xyz="-0.0325 0.01 -0.0015" rpy="0 1.67388 0.76101"/><geometry><cylinder radius="0.008" length="0.0292"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="-0.0005 0.0115 -0.002" rpy="0 1.61619 0.26426"/><geometry><cylinder radius="0.008" length="0.0881"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="0 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.008" length="0.0860"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="-0.003 -0.0105 0" rpy="0 1.5708 -0.25671"/><geometry><cylinder radius="0.008" length="0.0827"/></geometry><material name="skin"/></visual>
    <visual><origin xyz="-0.007 -0.0185 -0.002" rpy="0 1.62017 -0.4747"/><geometry><cylinder radius="0.008" length="0.0810"/></geometry><material name="skin"/></visual>
  </link>
  <joint name="hand_right_thumb_cmc_spread" type="revolute">
    <parent link="hand_right"/><child link="hand_right_thumb_cmc_spread_link"/><origin xyz="-0.022 0.02 -0.003" rpy="-1.0821 0.20944 0.73304"/>
    <axis xyz="0 0 1"/><limit lower="-0.43633" upper="1.04720" effort="1" velocity="20"/>
  </joint>
  <link name="hand_right_thumb_cmc_spread_link"></link>
  <joint name="hand_right_thumb_cmc_flexion" type="revolute">
    <parent link="hand_right_thumb_cmc_spread_link"/><child link="hand_right_thumb_cmc_link"/>
    <axis xyz="0 1 0"/><limit lower="-0.61087" upper="1.13446" effort="1" velocity="20"/>
  </joint>
  <link name="hand_right_thumb_cmc_link"><visual><origin xyz="0.0205 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.008" length="0.0410"/></geometry><material name="skin"/></visual></link>
  <joint name="hand_right_thumb_mcp_spread" type="revolute">
    <parent link="hand_right_thumb_cmc_link"/><child link="hand_right_thumb_mcp_spread_link"/><origin xyz="0.04100 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-0.43633" upper="0.43633" effort="1" velocity="20"/>
  </joint>
  <link name="hand_right_thumb_mcp_spread_link"></link>
  <joint name="hand_right_thumb_mcp_flexion" type="revolute">
    <parent link="hand_right_thumb_mcp_spread_link"/><child link="hand_right_thumb_mcp_link"/>
    <axis xyz="0 1 0"/><limit lower="-0.43633" upper="1.30900" effort="1" velocity="20"/>
  </joint>
  <link name="hand_right_thumb_mcp_link"><visual><origin xyz="0.019 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.008" length="0.0380"/></geometry><material name="skin"/></visual></link>
  <joint name="hand_right_thumb_ip_flexion" type="revolute">
    <parent link="hand_right_thumb_mcp_link"/><child link="hand_right_thumb_ip_link"/><origin xyz="0.03800 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-0.69813" upper="1.57080" effort="1" velocity="20"/>
  </joint>
  <link name="hand_right_thumb_ip_link"><visual><origin xyz="0.0145 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.008" length="0.0290"/></geometry><material name="skin"/></visual></link>
  <joint name="hand_right_thumb_tip" type="fixed">
    <parent link="hand_right_thumb_ip_link"/><child link="hand_right_thumb_tip_link"/><origin xyz="0.02900 0 0"/>
  </joint>
  <link name="hand_right_thumb_tip_link"/>
  <joint name="hand_right_index_mcp_spread" type="revolute">
    <parent link="hand_right"/><child link="hand_right_index_mcp_spread_link"/><origin xyz="0.042 0.023 -0.004" rpy="-0.12217 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-0.38397" upper="0.62832" effort="1" velocity="20"/>
  </joint>
  <link name="hand_right_index_mcp_spread_link"></link>
  <joint name="hand_right_index_mcp_flexion" type="revolute">
    <parent link="hand_right_index_mcp_spread_link"/><child link="hand_right_index_mcp_link"/>
    <axis xyz="0 1 0"/><limit lower="-0.61087" upper="1.74533" effort="1" velocity="20"/>
  </joint>
  <link name="hand_right_index_mcp_link"><visual><origin xyz="0.019 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.008" length="0.0380"/></geometry><material name="skin"/></visual></link>
  <joint name="hand_right_index_pip_flexion" type="revolute">
    <parent link="hand_right_index_mcp_link"/><child link="hand_right_index_pip_link"/><origin xyz="0.03800 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-0.17453" upper="2.00713" effort="1" velocity="20"/>
  </joint>
  <link name="hand_right_index_pip_link"><visual><origin xyz="0.0115 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.008" length="0.0230"/></geometry><material name="skin"/></visual></link>
  <joint name="hand_right_index_dip_flexion" type="revolute">
    <parent link="hand_right_index_pip_link"/><child link="hand_right_index_dip_link"/><origin xyz="0.02300 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-0.26180" upper="1.57080" effort="1" velocity="20"/>
  </joint>
  <link name="hand_right_index_dip_link"><visual><origin xyz="0.013 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.008" length="0.0260"/></geometry><material name="skin"/></visual></link>
  <joint name="hand_right_index_tip" type="fixed">
    <parent link="hand_right_index_dip_link"/><child link="hand_right_index_tip_link"/><origin xyz="0.02600 0 0"/>
  </joint>
  <link name="hand_right_index_tip_link"/>
  <joint name="hand_right_middle_mcp_spread" type="revolute">
    <parent link="hand_right"/><child link="hand_right_middle_mcp_spread_link"/><origin xyz="0.043 0 0" rpy="-0.03491 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-0.59341" upper="0.38397" effort="1" velocity="20"/>
  </joint>
  <link name="hand_right_middle_mcp_spread_link"></link>
  <joint name="hand_right_middle_mcp_flexion" type="revolute">
    <parent link="hand_right_middle_mcp_spread_link"/><child link="hand_right_middle_mcp_link"/>
    <axis xyz="0 1 0"/><limit lower="-0.61087" upper="1.74533" effort="1" velocity="20"/>
  </joint>
  <link name="hand_right_middle_mcp_link"><visual><origin xyz="0.0215 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.008" length="0.0430"/></geometry><material name="skin"/></visual></link>
  <joint name="hand_right_middle_pip_flexion" type="revolute">
    <parent link="hand_right_middle_mcp_link"/><child link="hand_right_middle_pip_link"/><origin xyz="0.04300 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-0.17453" upper="2.00713" effort="1" velocity="20"/>
  </joint>
  <link name="hand_right_middle_pip_link"><visual><origin xyz="0.0135 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.008" length="0.0270"/></geometry><material name="skin"/></visual></link>
  <joint name="hand_right_middle_dip_flexion" type="revolute">
    <parent link="hand_right_middle_pip_link"/><child link="hand_right_middle_dip_link"/><origin xyz="0.02700 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-0.26180" upper="1.57080" effort="1" velocity="20"/>
  </joint>
  <link name="hand_right_middle_dip_link"><visual><origin xyz="0.013 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.008" length="0.0260"/></geometry><material name="skin"/></visual></link>
  <joint name="hand_right_middle_tip" type="fixed">
    <parent link="hand_right_middle_dip_link"/><child link="hand_right_middle_tip_link"/><origin xyz="0.02600 0 0"/>
  </joint>
  <link name="hand_right_middle_tip_link"/>
  <joint name="hand_right_ring_mcp_spread" type="revolute">
    <parent link="hand_right"/><child link="hand_right_ring_mcp_spread_link"/><origin xyz="0.037 -0.021 0" rpy="0.05236 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-0.59341" upper="0.27925" effort="1" velocity="20"/>
  </joint>
  <link name="hand_right_ring_mcp_spread_link"></link>
  <joint name="hand_right_ring_mcp_flexion" type="revolute">
    <parent link="hand_right_ring_mcp_spread_link"/><child link="hand_right_ring_mcp_link"/>
    <axis xyz="0 1 0"/><limit lower="-0.61087" upper="1.74533" effort="1" velocity="20"/>
  </joint>
  <link name="hand_right_ring_mcp_link"><visual><origin xyz="0.0195 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.008" length="0.0390"/></geometry><material name="skin"/></visual></link>
  <joint name="hand_right_ring_pip_flexion" type="revolute">
    <parent link="hand_right_ring_mcp_link"/><child link="hand_right_ring_pip_link"/><origin xyz="0.03900 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-0.17453" upper="2.00713" effort="1" velocity="20"/>
  </joint>
  <link name="hand_right_ring_pip_link"><visual><origin xyz="0.012 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.008" length="0.0240"/></geometry><material name="skin"/></visual></link>
  <joint name="hand_right_ring_dip_flexion" type="revolute">
    <parent link="hand_right_ring_pip_link"/><child link="hand_right_ring_dip_link"/><origin xyz="0.02400 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-0.26180" upper="1.57080" effort="1" velocity="20"/>
  </joint>
  <link name="hand_right_ring_dip_link"><visual><origin xyz="0.013 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.008" length="0.0260"/></geometry><material name="skin"/></visual></link>
  <joint name="hand_right_ring_tip" type="fixed">
    <parent link="hand_right_ring_dip_link"/><child link="hand_right_ring_tip_link"/><origin xyz="0.02600 0 0"/>
  </joint>
  <link name="hand_right_ring_tip_link"/>
  <joint name="hand_right_little_mcp_spread" type="revolute">
    <parent link="hand_right"/><child link="hand_right_little_mcp_spread_link"/><origin xyz="0.029 -0.037 -0.004" rpy="0.15708 0 0"/>
    <axis xyz="0 0 1"/><limit lower="-0.95993" upper="0.27925" effort="1" velocity="20"/>
  </joint>
  <link name="hand_right_little_mcp_spread_link"></link>
  <joint name="hand_right_little_mcp_flexion" type="revolute">
    <parent link="hand_right_little_mcp_spread_link"/><child link="hand_right_little_mcp_link"/>
    <axis xyz="0 1 0"/><limit lower="-0.61087" upper="1.74533" effort="1" velocity="20"/>
  </joint>
  <link name="hand_right_little_mcp_link"><visual><origin xyz="0.015 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.008" length="0.0300"/></geometry><material name="skin"/></visual></link>
  <joint name="hand_right_little_pip_flexion" type="revolute">
    <parent link="hand_right_little_mcp_link"/><child link="hand_right_little_pip_link"/><origin xyz="0.03000 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-0.17453" upper="2.00713" effort="1" velocity="20"/>
  </joint>
  <link name="hand_right_little_pip_link"><visual><origin xyz="0.008 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.008" length="0.0160"/></geometry><material name="skin"/></visual></link>
  <joint name="hand_right_little_dip_flexion" type="revolute">
    <parent link="hand_right_little_pip_link"/><child link="hand_right_little_dip_link"/><origin xyz="0.01600 0 0"/>
    <axis xyz="0 1 0"/><limit lower="-0.26180" upper="1.57080" effort="1" velocity="20"/>
  </joint>
  <link name="hand_right_little_dip_link"><visual><origin xyz="0.01 0 0" rpy="0 1.5708 0"/><geometry><cylinder radius="0.008" length="0.0200"/></geometry><material name="skin"/></visual></link>
  <joint name="hand_right_little_tip" type="fixed">
    <parent link="hand_right_little_dip_link"/><child link="hand_right_little_tip_link"/><origin xyz="0.02000 0 0"/>
  </joint>
  <link name="hand_right_little_tip_link"/>
</robot>
