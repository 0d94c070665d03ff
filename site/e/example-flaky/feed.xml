<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-flaky/feed.xml</id>
 <title>example-flaky · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-30T07:53:31.111Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-flaky/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-flaky/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#2b0cac10b73bca4588c2d4e08222763d96502344ee0e8eb4a68c1acff6382ffa</id>
  <title>example-flaky: SCHEMA_ONLY on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-30T07:53:31.111Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-flaky/"></link>
  <summary>Receipt 2b0cac10b73b, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
</feed>
