<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-visitor/feed.xml</id>
 <title>example-visitor · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-30T07:53:58.439Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-visitor/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-visitor/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#5c0b2e50f79583daf9f946d741355189d6b3013befcdf0031059b509bb7b01c7</id>
  <title>example-visitor: agent registered, owner not known, 1 key</title>
  <updated>2026-12-30T07:53:58.439Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-visitor/"></link>
  <summary>Receipt 5c0b2e50f795, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
</feed>
