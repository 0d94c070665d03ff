<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-private/feed.xml</id>
 <title>example-private · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-30T07:53:49.680Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-private/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-private/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#a1262d85d63c27639f3a12b537153d012a793255897690b7fa730338b33d0f3d</id>
  <title>example-private: asks for authentication; first observation</title>
  <updated>2026-12-30T07:53:49.680Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-private/"></link>
  <summary>Receipt a1262d85d63c, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
</feed>
