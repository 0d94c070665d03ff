<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-offline/feed.xml</id>
 <title>example-offline · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-26T09:07:22.025Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-offline/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-offline/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#11a6be50196ccaadd056eeeac0405dbedaa4ba232be1bf9eec614a83049811d7</id>
  <title>example-offline: could not be reached</title>
  <updated>2026-12-26T09:07:22.025Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-offline/changes/2026-12-26-11a6be50196ccaad.html"></link>
  <summary>Receipt 11a6be50196c, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#6e22d5e83063e8553e25e1a9eb0edf8db8edd35df9d0b7974f8b95deafa5ffd8</id>
  <title>example-offline: fully read; first observation</title>
  <updated>2026-12-26T09:07:19.001Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-offline/"></link>
  <summary>Receipt 6e22d5e83063, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
</feed>
