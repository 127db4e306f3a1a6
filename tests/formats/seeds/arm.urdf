<?xml version="1.0"?>
<robot name="arm">
  <link name="world"/>
  <link name="upper">
    <inertial>
      <origin xyz="0 0 0.2" rpy="0 0.1 0"/>
      <mass value="3"/>
      <inertia ixx="0.04" ixy="0" ixz="0" iyy="0.04" iyz="0" izz="0.02"/>
    </inertial>
    <collision><geometry><cylinder radius="0.04" length="0.4"/></geometry></collision>
  </link>
  <link name="tool">
    <collision><geometry><mesh filename="package://arm/pyramid.obj" scale="0.1 0.1 0.2"/></geometry></collision>
  </link>
  <link name="gimbal"/>
  <link name="finger">
    <collision><origin xyz="0 0 0.1"/><geometry><box size="0.04 0.01 0.08"/></geometry></collision>
    <collision><geometry><sphere radius="$(optenv TIP 0.02)"/></geometry></collision>
  </link>
  <joint name="turn" type="revolute">
    <parent link="world"/><child link="upper"/>
    <axis xyz="0 0 1"/>
    <limit lower="-3" upper="3" effort="20" velocity="3"/>
    <dynamics damping="1" friction="0.1"/>
  </joint>
  <joint name="bolt" type="fixed">
    <parent link="upper"/><child link="tool"/>
    <origin xyz="0 0 0.4" rpy="0.5 0 0"/>
  </joint>
  <joint name="twist" type="continuous">
    <parent link="tool"/><child link="gimbal"/>
    <mimic joint="turn" multiplier="-1" offset="0.1"/>
  </joint>
  <joint name="grip" type="prismatic">
    <parent link="gimbal"/><child link="finger"/>
    <limit lower="0" upper="0.06" effort="20" velocity="0.1"/>
  </joint>
</robot>
