<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/feed.xml</id>
 <title>Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-30T07:54:10.105Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#32baa2474c4e490e5be789c6c65e591cf316060f73e3775501610238fdd0417d</id>
  <title>example-withdrawn: WITHDRAWN: At the owner&#39;s request.</title>
  <updated>2026-12-30T07:54:10.105Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-withdrawn/"></link>
  <summary>Receipt 32baa2474c4e, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#97e9f9df417496099d71bcc391864110e059e77b3e055f934411a3cfc5b0b999</id>
  <title>example-revoked: REVOKED: The exam reached a test deployment.</title>
  <updated>2026-12-30T07:54:09.259Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-revoked/"></link>
  <summary>Receipt 97e9f9df4174, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#cdc841be4cd1b3f1d3f029b69fa0d856cc38c024ec1df7485d41895067918f13</id>
  <title>example-upgraded: new manifest, declared version 2.0.0</title>
  <updated>2026-12-30T07:54:07.955Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-upgraded/"></link>
  <summary>Receipt cdc841be4cd1, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#293d10ef234442e5b4a293f6eae01c4d154427e7c5808269cd28fa8f252d638f</id>
  <title>example-reviewer: agent&#39;s key edec4d8a5b26 revoked: Replaced.</title>
  <updated>2026-12-30T07:54:06.396Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-reviewer/"></link>
  <summary>Receipt 293d10ef2344, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#e7a0f9642c5622f68854206397f4ae59842fca6766d6853d2b2548a7e0a0cdcf</id>
  <title>example-reviewer: agent registered, owner two.example, 2 keys</title>
  <updated>2026-12-30T07:54:05.297Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-reviewer/"></link>
  <summary>Receipt e7a0f9642c56, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#5c0b2e50f79583daf9f946d741355189d6b3013befcdf0031059b509bb7b01c7</id>
  <title>example-visitor: agent registered, owner not known, 1 key</title>
  <updated>2026-12-30T07:53:58.439Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-visitor/"></link>
  <summary>Receipt 5c0b2e50f795, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#cfcb21b2e457e752ee454cd74e233967334ac7348b37fcd3839759ff822d7145</id>
  <title>example-reviewer: agent registered, owner two.example, 1 key</title>
  <updated>2026-12-30T07:53:57.764Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-reviewer/"></link>
  <summary>Receipt cfcb21b2e457, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#39b70040d88b4e77acb3744c5526504c8cf711e914f6be35f0e5fdab838df6e0</id>
  <title>example-editor: agent registered, owner one.example, 1 key</title>
  <updated>2026-12-30T07:53:56.737Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-editor/"></link>
  <summary>Receipt 39b70040d88b, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#1b4f9ece84fb97fa47e5a13315415d0c4039221e2b3bd259c3c94753ec459442</id>
  <title>example-translator: agent registered, owner one.example, 1 key</title>
  <updated>2026-12-30T07:53:55.184Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-translator/"></link>
  <summary>Receipt 1b4f9ece84fb, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#52303d5e2c9d6e8142a48a289c8661ae685a32802ca8abeac877d11262a3942b</id>
  <title>example-notes: fully read; 2 breaking, 1 needs review, 2 non-breaking (delete_note, search_notes, add_note, …)</title>
  <updated>2026-12-30T07:53:52.839Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-notes/changes/2026-12-30-52303d5e2c9d6e81.html"></link>
  <summary>Breaking: tool delete_note: removed. Breaking: tool search_notes: upper bound lowered. Needs review: tool add_note: its description changed. The page has more. Receipt 52303d5e2c9d, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#8f77fd8e431907d18bf185c9e4bec0f6b4797f5b4be98bd0d9914d5e0874632a</id>
  <title>example-offline: could not be reached</title>
  <updated>2026-12-30T07:53:52.348Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-offline/changes/2026-12-30-8f77fd8e431907d1.html"></link>
  <summary>Receipt 8f77fd8e4319, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#0606e99a59389561d32eaf7fe5e583610ee6cd89b6eac399b4f95137cb812e6d</id>
  <title>example-site: partly read; 4 breaking, 1 needs review, 3 non-breaking, 2 informational (delete_note, search_notes, GET /notes, …)</title>
  <updated>2026-12-30T07:53:50.368Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-site/changes/2026-12-30-0606e99a59389561.html"></link>
  <summary>Breaking: tool delete_note: removed. Breaking: tool search_notes: upper bound lowered. Breaking: operation GET /notes: upper bound lowered. The page has more. Receipt 0606e99a5938, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#a1262d85d63c27639f3a12b537153d012a793255897690b7fa730338b33d0f3d</id>
  <title>example-private: asks for authentication; first observation</title>
  <updated>2026-12-30T07:53:49.680Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-private/"></link>
  <summary>Receipt a1262d85d63c, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#7148780a660dc4c1b51bc4cb7c8979bea47166623197f805be4bf33fe5e24c32</id>
  <title>example-site: could not be reached</title>
  <updated>2026-12-30T07:53:48.212Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-site/changes/2026-12-30-7148780a660dc4c1.html"></link>
  <summary>Receipt 7148780a660d, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#6419720a6abd47315fab7117476bf4f21d40634a1e34383aa2d2e91c364c781f</id>
  <title>example-offline: fully read; first observation</title>
  <updated>2026-12-30T07:53:45.279Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-offline/"></link>
  <summary>Receipt 6419720a6abd, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#2e728e6f58dbe1b7290eb78aaf830cbcf1957802f89e57bf94c3df66e87f72fb</id>
  <title>example-site: partly read; first observation</title>
  <updated>2026-12-30T07:53:44.226Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-site/"></link>
  <summary>Receipt 2e728e6f58db, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#4bfe36c148c67b5aae770e73e7501f9fbd09ed1e43f2d8749e346d0a2e5aed24</id>
  <title>example-notes: fully read; first observation</title>
  <updated>2026-12-30T07:53:42.954Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-notes/"></link>
  <summary>Receipt 4bfe36c148c6, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#b7543a702d546b331c3649dc0980a87d22c92471b7cf0467c631ae2130cd5da2</id>
  <title>example-revoked: SCHEMA_VERIFIED on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-30T07:53:39.008Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-revoked/"></link>
  <summary>Receipt b7543a702d54, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#766256aa30a87067aaeae1513b474b019496fb66e7662c5561794580bfbf50f6</id>
  <title>example-japan: CONNECTION_VERIFIED on JP (no benchmark), declared version 1.0.0</title>
  <updated>2026-12-30T07:53:37.822Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-japan/"></link>
  <summary>Receipt 766256aa30a8, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#9987f74d5daf0a337cc45b5706084e5b9c6f3eb55b45064c808fba363c65c198</id>
  <title>keys: key 83fbd1c9b684 retired; its successor is 245b279ee3fb</title>
  <updated>2026-12-30T07:53:36.141Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/log/keys.html"></link>
  <summary>Receipt 9987f74d5daf, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#591d45718c9ec88eb1e1221b096872de3916392022097faa71b3eca67eb7104b</id>
  <title>example-upgraded: SCHEMA_VERIFIED on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-30T07:53:34.694Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-upgraded/"></link>
  <summary>Receipt 591d45718c9e, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#70fe1c18927b69db57f8e59358f648765f196ce7a6c759adb13669c091e08c6b</id>
  <title>example-trader: REJECTED on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-30T07:53:32.427Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-trader/"></link>
  <summary>Receipt 70fe1c18927b, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#2b0cac10b73bca4588c2d4e08222763d96502344ee0e8eb4a68c1acff6382ffa</id>
  <title>example-flaky: SCHEMA_ONLY on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-30T07:53:31.111Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-flaky/"></link>
  <summary>Receipt 2b0cac10b73b, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#d33c174f5aa0a33c04abb04638ca80246cd1afb6db15d05b514323fbf066890f</id>
  <title>example-value: SCHEMA_VERIFIED on KR (kr-v1), declared version 1.0.0</title>
  <updated>2026-12-30T07:53:30.363Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-value/"></link>
  <summary>Receipt d33c174f5aa0, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#d7a3f4e254c0040803f24794d8d0a5bd18228be3d8131b393c016ef51dcfd4fe</id>
  <title>example-value: SCHEMA_VERIFIED on KR (kr-v0), declared version 1.0.0</title>
  <updated>2026-12-30T07:53:29.859Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-value/"></link>
  <summary>Receipt d7a3f4e254c0, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#6efd34211769657893f68fb122ede334dfb14d2d45214172ce5b4b731209a4e9</id>
  <title>example-value: SCHEMA_VERIFIED on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-30T07:53:29.768Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-value/"></link>
  <summary>Receipt 6efd34211769, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#46c130f3b8972d45edb71e80760447e2fb1f185575a22a4b46a655415f4e8d6a</id>
  <title>keys: key d38221273d90 revoked: It was copied to a shared disk.</title>
  <updated>2026-12-30T07:53:28.664Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/log/keys.html"></link>
  <summary>Receipt 46c130f3b897, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#e8d27e956ab5e23930ae235a02c888b38f371c3bc40a61b03b636075d5e8b263</id>
  <title>keys: key d38221273d90 retired; its successor is 83fbd1c9b684</title>
  <updated>2026-12-30T07:53:27.776Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/log/keys.html"></link>
  <summary>Receipt e8d27e956ab5, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#fa95d1227b15a94107d25dd1a1d68827334ba4bb6a271204f5770913a2ab064d</id>
  <title>example-lapsed: signed by a revoked key</title>
  <updated>2026-12-30T07:53:27.069Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-lapsed/"></link>
  <summary>Receipt fa95d1227b15, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#521b365804f898d86c1617846a0149cfa8b1522bfe30a7c9d7eebefe13666db5</id>
  <title>keys: registry created with key d38221273d90</title>
  <updated>2026-12-30T07:53:26.171Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/log/keys.html"></link>
  <summary>Receipt 521b365804f8, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
</feed>
