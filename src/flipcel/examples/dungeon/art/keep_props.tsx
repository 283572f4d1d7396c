<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="keep_props" tilewidth="16" tileheight="48" tilecount="24" columns="12">
 <image source="keep_props.png" width="192" height="96" />
 <tile id="0">
  <animation>
   <frame tileid="0" duration="150" />
   <frame tileid="1" duration="150" />
   <frame tileid="2" duration="150" />
   <frame tileid="3" duration="150" />
  </animation>
 </tile>
 <tile id="4">
  <animation>
   <frame tileid="4" duration="150" />
   <frame tileid="5" duration="150" />
   <frame tileid="6" duration="150" />
   <frame tileid="7" duration="150" />
  </animation>
 </tile>
</tileset>
