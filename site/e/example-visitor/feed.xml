<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-visitor/feed.xml</id>
 <title>example-visitor · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-26T09:07:22.766Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-visitor/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-visitor/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#abedff9d808c64164e7b98be686399ee91ba7e6eb03f2af6798e2f529837682a</id>
  <title>example-visitor: agent registered, owner not known, 1 key</title>
  <updated>2026-12-26T09:07:22.766Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-visitor/"></link>
  <summary>Receipt abedff9d808c, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
</feed>
