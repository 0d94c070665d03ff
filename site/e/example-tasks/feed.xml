<?xml version="1.0" encoding="UTF-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
 <id>https://passport.github.io/passport/e/example-tasks/feed.xml</id>
 <title>example-tasks · Sample registry</title>
 <subtitle>A passport is evidence of what was observed at one time. It does not show that an engine or a service is safe, that its answers are right, or anything about investment quality or performance.</subtitle>
 <updated>2026-12-31T03:34:12.506Z</updated>
 <author>
  <name>Sample registry</name>
 </author>
 <link rel="self" href="https://passport.github.io/passport/e/example-tasks/feed.xml"></link>
 <link rel="alternate" href="https://passport.github.io/passport/e/example-tasks/"></link>
 <entry>
  <id>https://passport.github.io/passport/log/#de2d32b6aa097c8eed77e840bfb1322dcac778b4c68ab3a5441ec2536378be42</id>
  <title>example-tasks: release 2.0.0: fully read; 1 breaking (add_task)</title>
  <updated>2026-12-31T03:34:12.506Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-tasks/changes/2026-12-31-de2d32b6aa097c8e.html"></link>
  <summary>Breaking: tool add_task: a required property was added. The index says that it was published on 2026-12-31. Receipt de2d32b6aa09, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#0f14652ddceaf684f75ccce4a5e1e384e1ead49e246036e4651e1845a24e66a4</id>
  <title>example-tasks: release 1.0.0 is deprecated</title>
  <updated>2026-12-31T03:34:10.303Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-tasks/"></link>
  <summary>Receipt 0f14652ddcea, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
 <entry>
  <id>https://passport.github.io/passport/log/#2e7bd7d906bf6e76d2bf02470343403a861d42a5076ac0934656d27b90d1d979</id>
  <title>example-tasks: now followed by this registry</title>
  <updated>2026-12-31T03:34:05.468Z</updated>
  <link rel="alternate" href="https://passport.github.io/passport/e/example-tasks/"></link>
  <summary>Receipt 2e7bd7d906bf, dated 2026-12-31 by the registry&#39;s clock.</summary>
 </entry>
</feed>
