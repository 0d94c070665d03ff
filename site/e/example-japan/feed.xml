<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-japan/feed.xml</id>
 <title>example-japan · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-31T03:33:53.677Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-japan/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-japan/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#d0764fde69670a2d7f764c146de0f879b4df7056913db912cb46c761ec89e018</id>
  <title>example-japan: CONNECTION_VERIFIED on JP (no benchmark), declared version 1.0.0</title>
  <updated>2026-12-31T03:33:53.677Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-japan/"></link>
  <summary>Receipt d0764fde6967, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
</feed>
