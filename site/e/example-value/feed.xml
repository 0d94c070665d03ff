<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-value/feed.xml</id>
 <title>example-value · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-31T03:33:50.791Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-value/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-value/"></link>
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
</feed>
