<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="forest_tiles" tilewidth="16" tileheight="16" tilecount="72" columns="12">
 <image source="forest_tiles.png" width="192" height="96" />
 <tile id="5">
  <properties>
   <property name="one_way" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="6">
  <properties>
   <property name="one_way" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="7">
  <properties>
   <property name="one_way" type="bool" value="true" />
  </properties>
 </tile>
 <tile id="8">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="0,16 16,8 16,16" />
   </object>
  </objectgroup>
 </tile>
 <tile id="9">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="0,8 16,0 16,16 0,16" />
   </object>
  </objectgroup>
 </tile>
 <tile id="12">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="0,0 16,16 0,16" />
   </object>
  </objectgroup>
 </tile>
 <tile id="15">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="0,16 16,0 16,16" />
   </object>
  </objectgroup>
 </tile>
 <tile id="21">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="0,0 16,8 16,16 0,16" />
   </object>
  </objectgroup>
 </tile>
 <tile id="22">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="0,8 16,16 0,16" />
   </object>
  </objectgroup>
 </tile>
 <tile id="57" type="gem">
  <animation>
   <frame tileid="57" duration="150" />
   <frame tileid="58" duration="150" />
   <frame tileid="59" duration="150" />
   <frame tileid="60" duration="150" />
  </animation>
 </tile>
 <tile id="61">
  <animation>
   <frame tileid="61" duration="150" />
   <frame tileid="62" duration="150" />
   <frame tileid="63" duration="150" />
   <frame tileid="64" duration="150" />
  </animation>
 </tile>
</tileset>
