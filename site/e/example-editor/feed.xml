<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-editor/feed.xml</id>
 <title>example-editor · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-31T03:34:13.306Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-editor/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-editor/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#c3150a1e6324258713ebe159487a4dbccf59396bcdf29d78dd4fde96fa944872</id>
  <title>example-editor: agent registered, owner one.example, 1 key</title>
  <updated>2026-12-31T03:34:13.306Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-editor/"></link>
  <summary>Receipt c3150a1e6324, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
</feed>
