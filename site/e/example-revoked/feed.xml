<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-revoked/feed.xml</id>
 <title>example-revoked · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-26T09:07:24.771Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-revoked/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-revoked/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#64ef77c580e1157a73530cb28785cc5a490aaeb5476d8f5488e2b605d0b466e6</id>
  <title>example-revoked: REVOKED: The exam reached a test deployment.</title>
  <updated>2026-12-26T09:07:24.771Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-revoked/"></link>
  <summary>Receipt 64ef77c580e1, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#5132589f142c07bd428eea78caac9f14d2cf1770acf450e1cab479e526244edf</id>
  <title>example-revoked: SCHEMA_VERIFIED on US (us-v0), declared version 1.0.0</title>
  <updated>2026-12-26T09:07:18.000Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-revoked/"></link>
  <summary>Receipt 5132589f142c, dated 2026-12-26 by the registry&#39;s clock.</summary>
 </entry>
</feed>
