<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="forest_props" tilewidth="48" tileheight="64" tilecount="7" columns="7">
 <image source="forest_props.png" width="336" height="64" />
 <tile id="2" type="flag">
  <animation>
   <frame tileid="2" duration="150" />
   <frame tileid="3" duration="150" />
   <frame tileid="4" duration="150" />
   <frame tileid="5" duration="150" />
  </animation>
 </tile>
 <tile id="6" type="lift" />
</tileset>
