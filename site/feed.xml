<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/feed.xml</id>
 <title>Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-26T09:07:24.907Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#3251b80e366f2d1fab88898ce40922065a6505407995d79c6acbcc5d33939607</id>
  <title>example-withdrawn: WITHDRAWN: At the owner&#39;s request.</title>
  <updated>2026-12-26T09:07:24.907Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-withdrawn/"></link>
  <summary>Receipt 3251b80e366f, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#64ef77c580e1157a73530cb28785cc5a490aaeb5476d8f5488e2b605d0b466e6</id>
  <title>example-revoked: REVOKED: The exam reached a test deployment.</title>
  <updated>2026-12-26T09:07:24.771Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-revoked/"></link>
  <summary>Receipt 64ef77c580e1, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#1b83f79e734f1dd58f9bdff7909cecc8f2050d0fd03a76f48bb84f70a63ec9ff</id>
  <title>example-upgraded: new manifest, declared version 2.0.0</title>
  <updated>2026-12-26T09:07:24.615Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-upgraded/"></link>
  <summary>Receipt 1b83f79e734f, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#7abab027d1038340deba12140fcdd7dfba1663287f6277a79ab5412a49babd52</id>
  <title>example-reviewer: agent&#39;s key cedd371204ff revoked: Replaced.</title>
  <updated>2026-12-26T09:07:24.284Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-reviewer/"></link>
  <summary>Receipt 7abab027d103, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#b0916ddfc1416d4624654dd462e2a0b5a984673de262237aa67ce1903ee09d82</id>
  <title>example-reviewer: agent registered, owner two.example, 2 keys</title>
  <updated>2026-12-26T09:07:24.120Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-reviewer/"></link>
  <summary>Receipt b0916ddfc141, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#abedff9d808c64164e7b98be686399ee91ba7e6eb03f2af6798e2f529837682a</id>
  <title>example-visitor: agent registered, owner not known, 1 key</title>
  <updated>2026-12-26T09:07:22.766Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-visitor/"></link>
  <summary>Receipt abedff9d808c, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#f21d721bbd6efbe19c8c6c2c4c11e74618bdf68c52ad86fa032e655d7ddc1e8f</id>
  <title>example-reviewer: agent registered, owner two.example, 1 key</title>
  <updated>2026-12-26T09:07:22.642Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-reviewer/"></link>
  <summary>Receipt f21d721bbd6e, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#156e3fe4f857b2d482e0f59aa354f20563ad0aaf184546760acb205c8407d482</id>
  <title>example-editor: agent registered, owner one.example, 1 key</title>
  <updated>2026-12-26T09:07:22.535Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-editor/"></link>
  <summary>Receipt 156e3fe4f857, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#4d0702d9a6a348ef5b7674a0f2a153ba2333ead29b413ed4cc0e335e61bfb248</id>
  <title>example-translator: agent registered, owner one.example, 1 key</title>
  <updated>2026-12-26T09:07:22.403Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-translator/"></link>
  <summary>Receipt 4d0702d9a6a3, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#79ce2aa536ba138e336ad4088d6f7945ec3b3eed28979795e66b183cb15b48eb</id>
  <title>example-notes: fully read; 2 breaking, 1 needs review, 2 non-breaking</title>
  <updated>2026-12-26T09:07:22.145Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-notes/changes/2026-12-26-79ce2aa536ba138e.html"></link>
  <summary>Receipt 79ce2aa536ba, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#11a6be50196ccaadd056eeeac0405dbedaa4ba232be1bf9eec614a83049811d7</id>
  <title>example-offline: could not be reached</title>
  <updated>2026-12-26T09:07:22.025Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-offline/changes/2026-12-26-11a6be50196ccaad.html"></link>
  <summary>Receipt 11a6be50196c, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#3aa120f7e001d5fce8babfdab3c40332bc9f75ca3c62eec85f023d269e30fe09</id>
  <title>example-site: partly read; 4 breaking, 1 needs review, 3 non-breaking, 2 informational</title>
  <updated>2026-12-26T09:07:20.847Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-site/changes/2026-12-26-3aa120f7e001d5fc.html"></link>
  <summary>Receipt 3aa120f7e001, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#25676e5d57cc76b0c0224348d238ad4f49a332ebc0d69187d12e45c549c1b375</id>
  <title>example-private: asks for authentication; first observation</title>
  <updated>2026-12-26T09:07:20.629Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-private/"></link>
  <summary>Receipt 25676e5d57cc, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#2320012f7a3d6f4de04bac9aa25abb2805debd10511252a0631bad1f958cad5d</id>
  <title>example-site: could not be reached</title>
  <updated>2026-12-26T09:07:20.309Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-site/changes/2026-12-26-2320012f7a3d6f4d.html"></link>
  <summary>Receipt 2320012f7a3d, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#6e22d5e83063e8553e25e1a9eb0edf8db8edd35df9d0b7974f8b95deafa5ffd8</id>
  <title>example-offline: fully read; first observation</title>
  <updated>2026-12-26T09:07:19.001Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-offline/"></link>
  <summary>Receipt 6e22d5e83063, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#a6bed186e4aa9e6efcd593998aa5ba157d15b008368ee892e2c81add372b9d46</id>
  <title>example-site: partly read; first observation</title>
  <updated>2026-12-26T09:07:18.796Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-site/"></link>
  <summary>Receipt a6bed186e4aa, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#02ca694b469dbbc487e66ea3c78fc9c7716148aace409066ebb2112789ae6e19</id>
  <title>example-notes: fully read; first observation</title>
  <updated>2026-12-26T09:07:18.490Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-notes/"></link>
  <summary>Receipt 02ca694b469d, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#5132589f142c07bd428eea78caac9f14d2cf1770acf450e1cab479e526244edf</id>
  <title>example-revoked: SCHEMA_VERIFIED on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-26T09:07:18.000Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-revoked/"></link>
  <summary>Receipt 5132589f142c, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#16fcf48cd359a9c9549efbe612905f47d7695a68b34ea4906ec8b3b94baa62dc</id>
  <title>example-japan: CONNECTION_VERIFIED on JP (no benchmark), declared version 1.0.0</title>
  <updated>2026-12-26T09:07:17.697Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-japan/"></link>
  <summary>Receipt 16fcf48cd359, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#0b191bda062ffe05c83b44cbe53299b778a2c3b4104151e2daaf6d34fe9861d6</id>
  <title>keys: key 121e3a8d80aa retired; its successor is 1cfee907314d</title>
  <updated>2026-12-26T09:07:17.393Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/log/keys.html"></link>
  <summary>Receipt 0b191bda062f, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#cd08e4c9d35f6361c0f9385e31f8d3585ca5ca1c87f864799b90e694b0425d55</id>
  <title>example-upgraded: SCHEMA_VERIFIED on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-26T09:07:17.222Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-upgraded/"></link>
  <summary>Receipt cd08e4c9d35f, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#aa9f9d5203b4561726f95926679f6a671316d265a613acdc54f57f9fead454d1</id>
  <title>example-trader: REJECTED on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-26T09:07:16.961Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-trader/"></link>
  <summary>Receipt aa9f9d5203b4, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#f2bce8cf6ec802a5dd48a017dc61dea43f2da978b14ab892d69576a1e46eaf90</id>
  <title>example-flaky: SCHEMA_ONLY on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-26T09:07:16.710Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-flaky/"></link>
  <summary>Receipt f2bce8cf6ec8, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#8e1ab80d1ac344828c18c18716ba7e4ce5ab18fbf9811f53a8e16342ae0c812f</id>
  <title>example-value: SCHEMA_VERIFIED on KR (kr-v1), declared version 1.0.0</title>
  <updated>2026-12-26T09:07:16.447Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-value/"></link>
  <summary>Receipt 8e1ab80d1ac3, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#8448fd8ffcdba1c24750368e2bcfa76582dcc12ed214cb1990e1e8bb3ad9fe58</id>
  <title>example-value: SCHEMA_VERIFIED on KR (kr-v0), declared version 1.0.0</title>
  <updated>2026-12-26T09:07:16.355Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-value/"></link>
  <summary>Receipt 8448fd8ffcdb, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#f75aa4d0cdb1e24991180da7d3f9ac0d832a0dcd718948b6db6789e31770f275</id>
  <title>example-value: SCHEMA_VERIFIED on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-26T09:07:16.338Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-value/"></link>
  <summary>Receipt f75aa4d0cdb1, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#00f2f71d535f54c9e1562dc17cff079f9e548cce91db47804bd81669ae6bc30e</id>
  <title>keys: key c60d823c099f revoked: It was copied to a shared disk.</title>
  <updated>2026-12-26T09:07:16.073Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/log/keys.html"></link>
  <summary>Receipt 00f2f71d535f, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#643d81847fbcd91849c5866e13d05ba4180a72219bb764aa755841ea3c4f8e94</id>
  <title>keys: key c60d823c099f retired; its successor is 121e3a8d80aa</title>
  <updated>2026-12-26T09:07:16.003Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/log/keys.html"></link>
  <summary>Receipt 643d81847fbc, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#354ad0af8f13cc9b9f7f4ecc0b20e8a45439dc9b065479ab6501c8ca1cb4722d</id>
  <title>example-lapsed: signed by a revoked key</title>
  <updated>2026-12-26T09:07:15.941Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-lapsed/"></link>
  <summary>Receipt 354ad0af8f13, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#9e7d784860aaec2eb7e468417ea8a561f0d9cd9a18c7c59c0ec78450467c5244</id>
  <title>keys: registry created with key c60d823c099f</title>
  <updated>2026-12-26T09:07:15.586Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/log/keys.html"></link>
  <summary>Receipt 9e7d784860aa, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
</feed>
