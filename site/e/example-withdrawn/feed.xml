<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-withdrawn/feed.xml</id>
 <title>example-withdrawn · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-26T09:07:24.907Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-withdrawn/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-withdrawn/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#3251b80e366f2d1fab88898ce40922065a6505407995d79c6acbcc5d33939607</id>
  <title>example-withdrawn: WITHDRAWN: At the owner&#39;s request.</title>
  <updated>2026-12-26T09:07:24.907Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-withdrawn/"></link>
  <summary>Receipt 3251b80e366f, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
</feed>
