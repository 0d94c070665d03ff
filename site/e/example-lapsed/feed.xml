<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-lapsed/feed.xml</id>
 <title>example-lapsed · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-31T03:33:49.315Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-lapsed/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-lapsed/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#1ed18370a7698210ff8b7519ce7a2a4a79ffcb396b7f68130cb95370cc4c5d87</id>
  <title>example-lapsed: signed by a revoked key</title>
  <updated>2026-12-31T03:33:49.315Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-lapsed/"></link>
  <summary>Receipt 1ed18370a769, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
</feed>
