<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-lapsed/feed.xml</id>
 <title>example-lapsed · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-26T09:07:15.941Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-lapsed/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-lapsed/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#354ad0af8f13cc9b9f7f4ecc0b20e8a45439dc9b065479ab6501c8ca1cb4722d</id>
  <title>example-lapsed: signed by a revoked key</title>
  <updated>2026-12-26T09:07:15.941Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-lapsed/"></link>
  <summary>Receipt 354ad0af8f13, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
</feed>
