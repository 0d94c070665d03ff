<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-notes/feed.xml</id>
 <title>example-notes · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-26T09:07:22.145Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-notes/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-notes/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#79ce2aa536ba138e336ad4088d6f7945ec3b3eed28979795e66b183cb15b48eb</id>
  <title>example-notes: fully read; 2 breaking, 1 needs review, 2 non-breaking</title>
  <updated>2026-12-26T09:07:22.145Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-notes/changes/2026-12-26-79ce2aa536ba138e.html"></link>
  <summary>Receipt 79ce2aa536ba, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#02ca694b469dbbc487e66ea3c78fc9c7716148aace409066ebb2112789ae6e19</id>
  <title>example-notes: fully read; first observation</title>
  <updated>2026-12-26T09:07:18.490Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-notes/"></link>
  <summary>Receipt 02ca694b469d, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
</feed>
