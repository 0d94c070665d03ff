<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/feed.xml</id>
 <title>Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-31T03:34:17.344Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#da7d3a06aa521057ecad67727d85bf2ac476fe654fcdea0c5289ce575cc53d97</id>
  <title>example-withdrawn: WITHDRAWN: At the owner&#39;s request.</title>
  <updated>2026-12-31T03:34:17.344Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-withdrawn/"></link>
  <summary>Receipt da7d3a06aa52, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#e7ffee946739eed677817ccebd5d2fb6d3e695e58343cb1ff142da6eb251de88</id>
  <title>example-revoked: REVOKED: The exam reached a test deployment.</title>
  <updated>2026-12-31T03:34:17.092Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-revoked/"></link>
  <summary>Receipt e7ffee946739, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#d73adaae562ba185657a778a40966b0df9bb52dff4bd708aa3e528db0e3ed681</id>
  <title>example-upgraded: new manifest, declared version 2.0.0</title>
  <updated>2026-12-31T03:34:16.850Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-upgraded/"></link>
  <summary>Receipt d73adaae562b, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#e45b47fd12cf191f5ac81ef6cfb737b9228c8324a1a1c1802aaf082280b68fd4</id>
  <title>example-reviewer: agent&#39;s key 4b4e4a9a660d revoked: Replaced.</title>
  <updated>2026-12-31T03:34:16.387Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-reviewer/"></link>
  <summary>Receipt e45b47fd12cf, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#3eff863c815dc97950a2a777e3e942b36490d3df3da6b65f2e27985e058e07af</id>
  <title>example-reviewer: agent registered, owner two.example, 2 keys</title>
  <updated>2026-12-31T03:34:16.104Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-reviewer/"></link>
  <summary>Receipt 3eff863c815d, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#cee98016368f0b8c671399696b5cf9fb9010aa3745505dc33940b5f9451b2cc9</id>
  <title>example-visitor: agent registered, owner not known, 1 key</title>
  <updated>2026-12-31T03:34:13.969Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-visitor/"></link>
  <summary>Receipt cee98016368f, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#47e6ef9ca1ff00e794f15e963557f5ea568f659c490f417cb0df4c8a000cc8be</id>
  <title>example-reviewer: agent registered, owner two.example, 1 key</title>
  <updated>2026-12-31T03:34:13.681Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-reviewer/"></link>
  <summary>Receipt 47e6ef9ca1ff, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#c3150a1e6324258713ebe159487a4dbccf59396bcdf29d78dd4fde96fa944872</id>
  <title>example-editor: agent registered, owner one.example, 1 key</title>
  <updated>2026-12-31T03:34:13.306Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-editor/"></link>
  <summary>Receipt c3150a1e6324, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#2445f09426250d25ec5fa571ab8d010ac6e29183e3d4516930bd40e565827daf</id>
  <title>example-translator: agent registered, owner one.example, 1 key</title>
  <updated>2026-12-31T03:34:12.947Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-translator/"></link>
  <summary>Receipt 2445f0942625, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#de2d32b6aa097c8eed77e840bfb1322dcac778b4c68ab3a5441ec2536378be42</id>
  <title>example-tasks: release 2.0.0: fully read; 1 breaking (add_task)</title>
  <updated>2026-12-31T03:34:12.506Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-tasks/changes/2026-12-31-de2d32b6aa097c8e.html"></link>
  <summary>Breaking: tool add_task: a required property was added. The index says that it was published on 2026-12-31. Receipt de2d32b6aa09, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#0f14652ddceaf684f75ccce4a5e1e384e1ead49e246036e4651e1845a24e66a4</id>
  <title>example-tasks: release 1.0.0 is deprecated</title>
  <updated>2026-12-31T03:34:10.303Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-tasks/"></link>
  <summary>Receipt 0f14652ddcea, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#2e7bd7d906bf6e76d2bf02470343403a861d42a5076ac0934656d27b90d1d979</id>
  <title>example-tasks: now followed by this registry</title>
  <updated>2026-12-31T03:34:05.468Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-tasks/"></link>
  <summary>Receipt 2e7bd7d906bf, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#ed29e707ef9816506a089dacd1fd5cb8a6f035d3e94fc42a638b0ff6936b54a4</id>
  <title>example-notes: fully read; 2 breaking, 1 needs review, 2 non-breaking (delete_note, search_notes, remove_note, …)</title>
  <updated>2026-12-31T03:33:59.821Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-notes/changes/2026-12-31-ed29e707ef981650.html"></link>
  <summary>Breaking: tool delete_note: removed. Breaking: tool search_notes: upper bound lowered. Non-breaking: tool remove_note: added. The page has more. Receipt ed29e707ef98, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#dfe7ed90ecc9b026c09fcf73a1c9e841ee5209abbb4fad40249504cecf510d21</id>
  <title>example-offline: could not be reached</title>
  <updated>2026-12-31T03:33:59.551Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-offline/changes/2026-12-31-dfe7ed90ecc9b026.html"></link>
  <summary>Receipt dfe7ed90ecc9, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#59273761d1e977ce6f8e6495d8154e4c91d6995582d6ac729b6e3bd522f1503a</id>
  <title>example-site: partly read; 4 breaking, 1 needs review, 3 non-breaking, 2 informational (delete_note, search_notes, POST /export, …)</title>
  <updated>2026-12-31T03:33:58.229Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-site/changes/2026-12-31-59273761d1e977ce.html"></link>
  <summary>Breaking: tool delete_note: removed. Breaking: tool search_notes: upper bound lowered. Breaking: operation POST /export: it now declares that it must be paid for. The page has more. Receipt 59273761d1e9, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#c4bc0d81cefcd31fd96cb92eed8c7037a004e730c554a31b493c235f6d2d4f96</id>
  <title>example-private: asks for authentication; first observation</title>
  <updated>2026-12-31T03:33:57.918Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-private/"></link>
  <summary>Receipt c4bc0d81cefc, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#aba524ab85e4a98aae7b324116b4135fe7f46d15b437d9dd0e72fa5a4a223e4d</id>
  <title>example-site: could not be reached</title>
  <updated>2026-12-31T03:33:57.422Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-site/changes/2026-12-31-aba524ab85e4a98a.html"></link>
  <summary>Receipt aba524ab85e4, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#f80bf379e632114cad27fd9fce0e23d3388dbda6fdcf3835e7237736ec1cf4f2</id>
  <title>example-offline: fully read; first observation</title>
  <updated>2026-12-31T03:33:55.979Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-offline/"></link>
  <summary>Receipt f80bf379e632, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#ad2aff7029343b5bb382b7c7bc810cd851483c7a5c065d39213c82582c042540</id>
  <title>example-site: partly read; first observation</title>
  <updated>2026-12-31T03:33:55.593Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-site/"></link>
  <summary>Receipt ad2aff702934, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#30a9052136d615ebd6012e31f2551a3ae584d40a4bf259c1978821705f368fd8</id>
  <title>example-notes: fully read; first observation</title>
  <updated>2026-12-31T03:33:55.131Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-notes/"></link>
  <summary>Receipt 30a9052136d6, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#7453cc1cc89d91f3ed045bc64366bb7fb6dc0ca03742eaecc75c1dcca0c953e4</id>
  <title>example-revoked: SCHEMA_VERIFIED on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-31T03:33:54.175Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-revoked/"></link>
  <summary>Receipt 7453cc1cc89d, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#d0764fde69670a2d7f764c146de0f879b4df7056913db912cb46c761ec89e018</id>
  <title>example-japan: CONNECTION_VERIFIED on JP (no benchmark), declared version 1.0.0</title>
  <updated>2026-12-31T03:33:53.677Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-japan/"></link>
  <summary>Receipt d0764fde6967, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#7d54bf85303a8362cb36d9f7d754cc357ceb1bedd9fc4008604c5dd7b8899fd5</id>
  <title>keys: key 527b9fb12fc1 retired; its successor is 7352287647b9</title>
  <updated>2026-12-31T03:33:53.079Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/log/keys.html"></link>
  <summary>Receipt 7d54bf85303a, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#449c72fd69c6ab6eefc03867e4b4fac7aa2904089debf653aa24a53be5dc3303</id>
  <title>example-upgraded: SCHEMA_VERIFIED on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-31T03:33:52.585Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-upgraded/"></link>
  <summary>Receipt 449c72fd69c6, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#8abf18e81499dafc544951814cb13fa4bd5a2274fea6c74a5803b25046ad45fb</id>
  <title>example-trader: REJECTED on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-31T03:33:51.987Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-trader/"></link>
  <summary>Receipt 8abf18e81499, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#91837f32afb5c19453b29fcd129d444d18abe628d63293e0898f8c7a6811697a</id>
  <title>example-flaky: SCHEMA_ONLY on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-31T03:33:51.428Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-flaky/"></link>
  <summary>Receipt 91837f32afb5, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#824ce4e7aacd38ae154ab256a88c1d0c0dbeac3aba523e6c497441c4e24af7ec</id>
  <title>example-value: SCHEMA_VERIFIED on KR (kr-v1), declared version 1.0.0</title>
  <updated>2026-12-31T03:33:50.791Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-value/"></link>
  <summary>Receipt 824ce4e7aacd, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#8ee5634ce632626c21bb4277707ecf4a32f5b539467806f5b448e2ea1fde1271</id>
  <title>example-value: SCHEMA_VERIFIED on KR (kr-v0), declared version 1.0.0</title>
  <updated>2026-12-31T03:33:50.503Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-value/"></link>
  <summary>Receipt 8ee5634ce632, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#9876ba7ed730df75c52d654ca3f46c5a03e38e2e414c0b14c2f813ce5727aabf</id>
  <title>example-value: SCHEMA_VERIFIED on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-31T03:33:50.459Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-value/"></link>
  <summary>Receipt 9876ba7ed730, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#019c03b51b453a2d355291f7fea1df847a4a632b6d41925d308bf9803137c9a4</id>
  <title>keys: key 5f6e08c99977 revoked: It was copied to a shared disk.</title>
  <updated>2026-12-31T03:33:49.868Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/log/keys.html"></link>
  <summary>Receipt 019c03b51b45, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#abf2b3a8b3d1883cf286e8c88cdc0c56e2a7cfe3493756060cfc048de3c39f49</id>
  <title>keys: key 5f6e08c99977 retired; its successor is 527b9fb12fc1</title>
  <updated>2026-12-31T03:33:49.610Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/log/keys.html"></link>
  <summary>Receipt abf2b3a8b3d1, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#1ed18370a7698210ff8b7519ce7a2a4a79ffcb396b7f68130cb95370cc4c5d87</id>
  <title>example-lapsed: signed by a revoked key</title>
  <updated>2026-12-31T03:33:49.315Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-lapsed/"></link>
  <summary>Receipt 1ed18370a769, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#d4003d000d99f9bb76ecbc5c052b8d1cd14ce4a31edb37e2b6737665a033c9eb</id>
  <title>keys: registry created with key 5f6e08c99977</title>
  <updated>2026-12-31T03:33:48.736Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/log/keys.html"></link>
  <summary>Receipt d4003d000d99, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
</feed>
