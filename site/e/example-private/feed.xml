<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-private/feed.xml</id>
 <title>example-private · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-26T09:07:20.629Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-private/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-private/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#25676e5d57cc76b0c0224348d238ad4f49a332ebc0d69187d12e45c549c1b375</id>
  <title>example-private: asks for authentication; first observation</title>
  <updated>2026-12-26T09:07:20.629Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-private/"></link>
  <summary>Receipt 25676e5d57cc, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
</feed>
