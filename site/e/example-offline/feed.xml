<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-offline/feed.xml</id>
 <title>example-offline · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-30T07:53:52.348Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-offline/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-offline/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#8f77fd8e431907d18bf185c9e4bec0f6b4797f5b4be98bd0d9914d5e0874632a</id>
  <title>example-offline: could not be reached</title>
  <updated>2026-12-30T07:53:52.348Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-offline/changes/2026-12-30-8f77fd8e431907d1.html"></link>
  <summary>Receipt 8f77fd8e4319, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#6419720a6abd47315fab7117476bf4f21d40634a1e34383aa2d2e91c364c781f</id>
  <title>example-offline: fully read; first observation</title>
  <updated>2026-12-30T07:53:45.279Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-offline/"></link>
  <summary>Receipt 6419720a6abd, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
</feed>
