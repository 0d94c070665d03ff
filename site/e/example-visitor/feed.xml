<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-visitor/feed.xml</id>
 <title>example-visitor · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-31T03:34:13.969Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-visitor/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-visitor/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#cee98016368f0b8c671399696b5cf9fb9010aa3745505dc33940b5f9451b2cc9</id>
  <title>example-visitor: agent registered, owner not known, 1 key</title>
  <updated>2026-12-31T03:34:13.969Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-visitor/"></link>
  <summary>Receipt cee98016368f, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
</feed>
