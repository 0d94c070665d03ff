<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-trader/feed.xml</id>
 <title>example-trader · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-30T07:53:32.427Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-trader/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-trader/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#70fe1c18927b69db57f8e59358f648765f196ce7a6c759adb13669c091e08c6b</id>
  <title>example-trader: REJECTED on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-30T07:53:32.427Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-trader/"></link>
  <summary>Receipt 70fe1c18927b, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
</feed>
