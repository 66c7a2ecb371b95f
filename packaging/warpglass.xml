<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-warpglass-lab">
    <comment>Warpglass lab</comment>
    <icon name="warpglass"/>
    <glob pattern="*.wglab"/>
    <magic><match type="string" offset="0" value="WGLAB "/></magic>
  </mime-type>
  <mime-type type="text/x-warpglass-lesson">
    <comment>Warpglass lesson</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.lesson"/>
    <magic><match type="string" offset="0:3" value="warpglass lesson "/></magic>
  </mime-type>
  <mime-type type="text/x-cuda">
    <comment>CUDA source code</comment>
    <sub-class-of type="text/x-c++src"/>
    <glob pattern="*.cu"/>
  </mime-type>
</mime-info>
