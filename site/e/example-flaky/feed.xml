<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-flaky/feed.xml</id>
 <title>example-flaky · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-31T03:33:51.428Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-flaky/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-flaky/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#91837f32afb5c19453b29fcd129d444d18abe628d63293e0898f8c7a6811697a</id>
  <title>example-flaky: SCHEMA_ONLY on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-31T03:33:51.428Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-flaky/"></link>
  <summary>Receipt 91837f32afb5, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
</feed>
