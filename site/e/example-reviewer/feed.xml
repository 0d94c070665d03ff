<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-reviewer/feed.xml</id>
 <title>example-reviewer · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-30T07:54:06.396Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-reviewer/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-reviewer/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#293d10ef234442e5b4a293f6eae01c4d154427e7c5808269cd28fa8f252d638f</id>
  <title>example-reviewer: agent&#39;s key edec4d8a5b26 revoked: Replaced.</title>
  <updated>2026-12-30T07:54:06.396Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-reviewer/"></link>
  <summary>Receipt 293d10ef2344, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#e7a0f9642c5622f68854206397f4ae59842fca6766d6853d2b2548a7e0a0cdcf</id>
  <title>example-reviewer: agent registered, owner two.example, 2 keys</title>
  <updated>2026-12-30T07:54:05.297Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-reviewer/"></link>
  <summary>Receipt e7a0f9642c56, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#cfcb21b2e457e752ee454cd74e233967334ac7348b37fcd3839759ff822d7145</id>
  <title>example-reviewer: agent registered, owner two.example, 1 key</title>
  <updated>2026-12-30T07:53:57.764Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-reviewer/"></link>
  <summary>Receipt cfcb21b2e457, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
</feed>
