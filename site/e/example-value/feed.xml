<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-value/feed.xml</id>
 <title>example-value · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-30T07:53:30.363Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-value/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-value/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#d33c174f5aa0a33c04abb04638ca80246cd1afb6db15d05b514323fbf066890f</id>
  <title>example-value: SCHEMA_VERIFIED on KR (kr-v1), declared version 1.0.0</title>
  <updated>2026-12-30T07:53:30.363Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-value/"></link>
  <summary>Receipt d33c174f5aa0, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#d7a3f4e254c0040803f24794d8d0a5bd18228be3d8131b393c016ef51dcfd4fe</id>
  <title>example-value: SCHEMA_VERIFIED on KR (kr-v0), declared version 1.0.0</title>
  <updated>2026-12-30T07:53:29.859Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-value/"></link>
  <summary>Receipt d7a3f4e254c0, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#6efd34211769657893f68fb122ede334dfb14d2d45214172ce5b4b731209a4e9</id>
  <title>example-value: SCHEMA_VERIFIED on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-30T07:53:29.768Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-value/"></link>
  <summary>Receipt 6efd34211769, dated 2026-12-30 by the registry&#39;s clock.</summary>
 </entry>
</feed>
