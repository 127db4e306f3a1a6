<?xml version="1.0"?>
<!-- A turret with a lifting arm, and a gripper whose right finger mirrors its left. -->
<robot name="picker">
  <link name="world"/>
  <link name="pedestal">
    <collision>
      <origin xyz="0 0 0.05"/>
      <geometry><cylinder radius="0.1" length="0.1"/></geometry>
    </collision>
  </link>
  <link name="column">
    <inertial>
      <origin xyz="0 0 0.2"/>
      <mass value="3"/>
      <inertia ixx="0.042" ixy="0" ixz="0" iyy="0.042" iyz="0" izz="0.02"/>
    </inertial>
    <collision>
      <origin xyz="0 0 0.2"/>
      <geometry><cylinder radius="0.04" length="0.4"/></geometry>
    </collision>
  </link>
  <link name="arm">
    <inertial>
      <origin xyz="0.2 0 0"/>
      <mass value="1"/>
      <inertia ixx="0.0003" ixy="0" ixz="0" iyy="0.0135" iyz="0" izz="0.0135"/>
    </inertial>
    <collision>
      <origin xyz="0.2 0 0"/>
      <geometry><box size="0.4 0.04 0.04"/></geometry>
    </collision>
  </link>
  <link name="palm">
    <inertial>
      <mass value="0.3"/>
      <inertia ixx="0.0005" ixy="0" ixz="0" iyy="0.00005" iyz="0" izz="0.00053"/>
    </inertial>
    <collision>
      <geometry><box size="0.04 0.14 0.02"/></geometry>
    </collision>
  </link>
  <link name="grasp"/>
  <link name="left_finger">
    <inertial>
      <mass value="0.1"/>
      <inertia ixx="0.000054" ixy="0" ixz="0" iyy="0.000067" iyz="0" izz="0.000014"/>
    </inertial>
    <collision>
      <geometry><box size="0.04 0.01 0.08"/></geometry>
    </collision>
  </link>
  <link name="right_finger">
    <inertial>
      <mass value="0.1"/>
      <inertia ixx="0.000054" ixy="0" ixz="0" iyy="0.000067" iyz="0" izz="0.000014"/>
    </inertial>
    <collision>
      <geometry><box size="0.04 0.01 0.08"/></geometry>
    </collision>
  </link>

  <joint name="bolts" type="fixed">
    <parent link="world"/>
    <child link="pedestal"/>
  </joint>
  <joint name="turn" type="revolute">
    <parent link="pedestal"/>
    <child link="column"/>
    <origin xyz="0 0 0.1"/>
    <axis xyz="0 0 1"/>
    <limit lower="-3" upper="3" effort="20" velocity="3"/>
  </joint>
  <joint name="lift" type="prismatic">
    <parent link="column"/>
    <child link="arm"/>
    <origin xyz="0 0 0.03"/>
    <axis xyz="0 0 1"/>
    <limit lower="0" upper="0.3" effort="100" velocity="0.5"/>
  </joint>
  <joint name="wrist" type="fixed">
    <parent link="arm"/>
    <child link="palm"/>
    <origin xyz="0.4 0 -0.03"/>
  </joint>
  <joint name="grasp_frame" type="fixed">
    <parent link="palm"/>
    <child link="grasp"/>
    <origin xyz="0 0 -0.075"/>
  </joint>
  <joint name="grip" type="prismatic">
    <parent link="palm"/>
    <child link="left_finger"/>
    <origin xyz="0 0.005 -0.05"/>
    <axis xyz="0 1 0"/>
    <limit lower="0" upper="0.06" effort="20" velocity="0.1"/>
    <dynamics damping="1"/>
  </joint>
  <joint name="grip_mirror" type="prismatic">
    <parent link="palm"/>
    <child link="right_finger"/>
    <origin xyz="0 -0.005 -0.05"/>
    <axis xyz="0 1 0"/>
    <limit lower="-0.06" upper="0" effort="20" velocity="0.1"/>
    <mimic joint="grip" multiplier="-1"/>
  </joint>
</robot>
