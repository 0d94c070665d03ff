<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-withdrawn/feed.xml</id>
 <title>example-withdrawn · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-31T03:34:17.344Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-withdrawn/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-withdrawn/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#da7d3a06aa521057ecad67727d85bf2ac476fe654fcdea0c5289ce575cc53d97</id>
  <title>example-withdrawn: WITHDRAWN: At the owner&#39;s request.</title>
  <updated>2026-12-31T03:34:17.344Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-withdrawn/"></link>
  <summary>Receipt da7d3a06aa52, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
</feed>
