<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-withdrawn/feed.xml</id>
 <title>example-withdrawn · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-30T07:54:10.105Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-withdrawn/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-withdrawn/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#32baa2474c4e490e5be789c6c65e591cf316060f73e3775501610238fdd0417d</id>
  <title>example-withdrawn: WITHDRAWN: At the owner&#39;s request.</title>
  <updated>2026-12-30T07:54:10.105Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-withdrawn/"></link>
  <summary>Receipt 32baa2474c4e, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
</feed>
