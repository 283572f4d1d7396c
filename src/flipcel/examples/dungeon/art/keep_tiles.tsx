<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="keep_tiles" tilewidth="16" tileheight="16" tilecount="504" columns="12">
 <image source="keep_tiles.png" width="192" height="672" />
 <tile id="253">
  <animation>
   <frame tileid="253" duration="150" />
   <frame tileid="254" duration="150" />
   <frame tileid="255" duration="150" />
   <frame tileid="256" duration="150" />
  </animation>
 </tile>
 <tile id="257">
  <animation>
   <frame tileid="257" duration="150" />
   <frame tileid="258" duration="150" />
   <frame tileid="259" duration="150" />
   <frame tileid="260" duration="150" />
  </animation>
 </tile>
 <tile id="261">
  <animation>
   <frame tileid="261" duration="150" />
   <frame tileid="262" duration="150" />
   <frame tileid="263" duration="150" />
   <frame tileid="264" duration="150" />
  </animation>
 </tile>
 <tile id="278">
  <animation>
   <frame tileid="278" duration="150" />
   <frame tileid="279" duration="150" />
   <frame tileid="280" duration="150" />
   <frame tileid="281" duration="150" />
  </animation>
 </tile>
 <tile id="282">
  <animation>
   <frame tileid="282" duration="150" />
   <frame tileid="283" duration="150" />
   <frame tileid="284" duration="150" />
   <frame tileid="285" duration="150" />
  </animation>
 </tile>
 <tile id="286">
  <animation>
   <frame tileid="286" duration="150" />
   <frame tileid="287" duration="150" />
   <frame tileid="288" duration="150" />
   <frame tileid="289" duration="150" />
  </animation>
 </tile>
 <tile id="292">
  <animation>
   <frame tileid="292" duration="150" />
   <frame tileid="293" duration="150" />
   <frame tileid="294" duration="150" />
   <frame tileid="295" duration="150" />
  </animation>
 </tile>
 <tile id="296">
  <animation>
   <frame tileid="296" duration="150" />
   <frame tileid="297" duration="150" />
   <frame tileid="298" duration="150" />
   <frame tileid="299" duration="150" />
  </animation>
 </tile>
 <tile id="300">
  <animation>
   <frame tileid="300" duration="150" />
   <frame tileid="301" duration="150" />
   <frame tileid="302" duration="150" />
   <frame tileid="303" duration="150" />
  </animation>
 </tile>
 <tile id="316">
  <animation>
   <frame tileid="316" duration="150" />
   <frame tileid="317" duration="150" />
   <frame tileid="318" duration="150" />
   <frame tileid="319" duration="150" />
  </animation>
 </tile>
 <tile id="320">
  <animation>
   <frame tileid="320" duration="150" />
   <frame tileid="321" duration="150" />
   <frame tileid="322" duration="150" />
   <frame tileid="323" duration="150" />
  </animation>
 </tile>
 <tile id="324">
  <animation>
   <frame tileid="324" duration="150" />
   <frame tileid="325" duration="150" />
   <frame tileid="326" duration="150" />
   <frame tileid="327" duration="150" />
  </animation>
 </tile>
 <tile id="330">
  <animation>
   <frame tileid="330" duration="150" />
   <frame tileid="331" duration="150" />
   <frame tileid="332" duration="150" />
   <frame tileid="333" duration="150" />
  </animation>
 </tile>
 <tile id="334">
  <animation>
   <frame tileid="334" duration="150" />
   <frame tileid="335" duration="150" />
   <frame tileid="336" duration="150" />
   <frame tileid="337" duration="150" />
  </animation>
 </tile>
 <tile id="338">
  <animation>
   <frame tileid="338" duration="150" />
   <frame tileid="339" duration="150" />
   <frame tileid="340" duration="150" />
   <frame tileid="341" duration="150" />
  </animation>
 </tile>
 <tile id="354">
  <animation>
   <frame tileid="354" duration="150" />
   <frame tileid="355" duration="150" />
   <frame tileid="356" duration="150" />
   <frame tileid="357" duration="150" />
  </animation>
 </tile>
 <tile id="358">
  <animation>
   <frame tileid="358" duration="150" />
   <frame tileid="359" duration="150" />
   <frame tileid="360" duration="150" />
   <frame tileid="361" duration="150" />
  </animation>
 </tile>
 <tile id="362">
  <animation>
   <frame tileid="362" duration="150" />
   <frame tileid="363" duration="150" />
   <frame tileid="364" duration="150" />
   <frame tileid="365" duration="150" />
  </animation>
 </tile>
 <tile id="368">
  <animation>
   <frame tileid="368" duration="150" />
   <frame tileid="369" duration="150" />
   <frame tileid="370" duration="150" />
   <frame tileid="371" duration="150" />
  </animation>
 </tile>
 <tile id="372">
  <animation>
   <frame tileid="372" duration="150" />
   <frame tileid="373" duration="150" />
   <frame tileid="374" duration="150" />
   <frame tileid="375" duration="150" />
  </animation>
 </tile>
 <tile id="376">
  <animation>
   <frame tileid="376" duration="150" />
   <frame tileid="377" duration="150" />
   <frame tileid="378" duration="150" />
   <frame tileid="379" duration="150" />
  </animation>
 </tile>
 <tile id="385">
  <animation>
   <frame tileid="385" duration="150" />
   <frame tileid="386" duration="150" />
   <frame tileid="387" duration="150" />
   <frame tileid="388" duration="150" />
  </animation>
 </tile>
 <tile id="389">
  <animation>
   <frame tileid="389" duration="150" />
   <frame tileid="390" duration="150" />
   <frame tileid="391" duration="150" />
   <frame tileid="392" duration="150" />
  </animation>
 </tile>
 <tile id="393">
  <animation>
   <frame tileid="393" duration="150" />
   <frame tileid="394" duration="150" />
   <frame tileid="395" duration="150" />
   <frame tileid="396" duration="150" />
  </animation>
 </tile>
 <tile id="432">
  <animation>
   <frame tileid="432" duration="150" />
   <frame tileid="433" duration="150" />
   <frame tileid="434" duration="150" />
   <frame tileid="435" duration="150" />
  </animation>
 </tile>
 <tile id="436">
  <animation>
   <frame tileid="436" duration="150" />
   <frame tileid="437" duration="150" />
   <frame tileid="438" duration="150" />
   <frame tileid="439" duration="150" />
  </animation>
 </tile>
 <tile id="440">
  <animation>
   <frame tileid="440" duration="150" />
   <frame tileid="441" duration="150" />
   <frame tileid="442" duration="150" />
   <frame tileid="443" duration="150" />
  </animation>
 </tile>
 <tile id="444">
  <animation>
   <frame tileid="444" duration="150" />
   <frame tileid="445" duration="150" />
   <frame tileid="446" duration="150" />
   <frame tileid="447" duration="150" />
  </animation>
 </tile>
 <tile id="453">
  <animation>
   <frame tileid="453" duration="150" />
   <frame tileid="454" duration="150" />
   <frame tileid="455" duration="150" />
   <frame tileid="456" duration="150" />
  </animation>
 </tile>
 <tile id="457">
  <animation>
   <frame tileid="457" duration="150" />
   <frame tileid="458" duration="150" />
   <frame tileid="459" duration="150" />
   <frame tileid="460" duration="150" />
  </animation>
 </tile>
 <tile id="461">
  <animation>
   <frame tileid="461" duration="150" />
   <frame tileid="462" duration="150" />
   <frame tileid="463" duration="150" />
   <frame tileid="464" duration="150" />
  </animation>
 </tile>
 <tile id="465">
  <animation>
   <frame tileid="465" duration="150" />
   <frame tileid="466" duration="150" />
   <frame tileid="467" duration="150" />
   <frame tileid="468" duration="150" />
  </animation>
 </tile>
 <tile id="469">
  <animation>
   <frame tileid="469" duration="150" />
   <frame tileid="470" duration="150" />
   <frame tileid="471" duration="150" />
   <frame tileid="472" duration="150" />
  </animation>
 </tile>
 <tile id="473">
  <animation>
   <frame tileid="473" duration="150" />
   <frame tileid="474" duration="150" />
   <frame tileid="475" duration="150" />
   <frame tileid="476" duration="150" />
  </animation>
 </tile>
 <tile id="478">
  <animation>
   <frame tileid="478" duration="150" />
   <frame tileid="479" duration="150" />
   <frame tileid="480" duration="150" />
   <frame tileid="481" duration="150" />
  </animation>
 </tile>
 <tile id="482">
  <animation>
   <frame tileid="482" duration="150" />
   <frame tileid="483" duration="150" />
   <frame tileid="484" duration="150" />
   <frame tileid="485" duration="150" />
  </animation>
 </tile>
 <tile id="487">
  <animation>
   <frame tileid="487" duration="150" />
   <frame tileid="488" duration="150" />
   <frame tileid="489" duration="150" />
   <frame tileid="490" duration="150" />
  </animation>
 </tile>
 <tile id="492">
  <animation>
   <frame tileid="492" duration="150" />
   <frame tileid="493" duration="150" />
   <frame tileid="494" duration="150" />
   <frame tileid="495" duration="150" />
  </animation>
 </tile>
</tileset>
